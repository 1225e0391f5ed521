using System;
using Meshkeep.Entities;
using Meshkeep.Game;
using Meshkeep.Link;

namespace Meshkeep
{
    /// <summary>Joins what the sidecar reports with what only the game's side knows.</summary>
    internal sealed class HealthMonitor
    {
        private static readonly TimeSpan Period = TimeSpan.FromSeconds(1);

        // Three reports in a row are missing.
        private static readonly TimeSpan Silence = TimeSpan.FromSeconds(3.5);

        private readonly Session session;
        private readonly Checkpoints checkpoints;
        private readonly Saves saves;
        private readonly Callbacks callbacks;
        private readonly GameEvents events;
        private readonly object gate = new();
        private Protocol.Health latest = new();
        private TimeSpan heardAt;
        private TimeSpan toldAt = -Period;
        private WorkerStats earlier;
        private WorkerStats stats;

        internal HealthMonitor(Session session, Checkpoints checkpoints, Saves saves, Callbacks callbacks, GameEvents events) =>
            (this.session, this.checkpoints, this.saves, this.callbacks, this.events) = (session, checkpoints, saves, callbacks, events);

        internal Health Health
        {
            get
            {
                bool isSilent = session.IsMember && Clock.Now - heardAt > Silence;
                TimeSpan reported = TimeSpan.FromMilliseconds(latest.OldestUnsavedMs) + (isSilent ? Clock.Now - heardAt : TimeSpan.Zero);
                return new Health
                {
                    IsMember = session.IsMember,
                    IsCutOff = latest.IsCutOff || isSilent,
                    HasRoom = session.HasRoom,
                    OldestUnsaved = reported > checkpoints.OldestMarked ? reported : checkpoints.OldestMarked,
                    VerdictLag = TimeSpan.FromMilliseconds(latest.VerdictLagMs),
                    BacklogBytes = latest.BacklogBytes + session.UnsentBytes,
                };
            }
        }

        internal WorkerStats Stats
        {
            get
            {
                lock (gate) return stats;
            }
        }

        internal void Heard() => heardAt = Clock.Now;

        internal void On(Protocol.Health report) => (latest, session.SidecarHasRoom) = (report, report.HasRoom || !report.IsMember);

        /// <summary>The next sidecar counts from zero.</summary>
        internal void Disconnected() => (earlier, latest) = (Sum(0, 0), new Protocol.Health());

        internal void TellIfDue(int entities, int containers)
        {
            (Health now, Health told) = (Health, stats.Health);
            if (Clock.Now - toldAt < Period && (now.IsMember, now.IsCutOff, now.HasRoom) == (told.IsMember, told.IsCutOff, told.HasRoom)) return;
            toldAt = Clock.Now;
            lock (gate) stats = Sum(entities, containers);
            callbacks.Raise(events.HealthReported, "", now);
        }

        private WorkerStats Sum(int entities, int containers) => new()
        {
            Health = Health,
            Entities = entities,
            Containers = containers,
            Saves = earlier.Saves + latest.Saves,
            SaveFailures = saves.Failures,
            Restored = earlier.Restored + latest.Restored,
            RestoreFailures = earlier.RestoreFailures + latest.RestoreFailures,
            HandedIn = earlier.HandedIn + latest.HandedIn,
            HandedOut = earlier.HandedOut + latest.HandedOut,
            SplitGroups = earlier.SplitGroups + latest.SplitGroups,
            Deaths = session.Deaths,
            CallbackErrors = callbacks.Errors,
            LastRestore = TimeSpan.FromMilliseconds(latest.LastRestoreMs),
        };
    }
}
