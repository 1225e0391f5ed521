using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Meshkeep.Game;
using Meshkeep.Link;
using Meshkeep.Protocol;
using Meshkeep.Types;

namespace Meshkeep.Entities
{
    /// <summary>Decides which entities to look at in each poll: those that are marked, and a share of all the others.</summary>
    internal sealed class Checkpoints
    {
        private const int MaxWaitingFlushes = 65_536;

        private readonly Queue<(HeldEntity Entity, TimeSpan Since)> marked = new();
        private readonly Queue<(long Through, Action Action)> barriers = new();
        private readonly Dictionary<TypeDefinition, (Sweep Checks, Sweep Poses)> sweeps = new();
        private readonly Session session;
        private readonly Calls calls;
        private readonly Saves saves;
        private long marks;
        private TimeSpan lastRun = Clock.Now;

        internal Checkpoints(Session session, Calls calls, Saves saves, TypeRegistry types, WorkerOptions options)
        {
            (this.session, this.calls, this.saves) = (session, calls, saves);
            foreach (TypeDefinition type in types.Types)
            {
                sweeps[type] = (
                    new Sweep(type.CheckEvery ?? options.CheckEvery, entity => saves.SendIfChanged(entity, true)),
                    new Sweep(type.PoseEvery ?? options.PoseEvery, PoseCheck(type)));
            }
        }

        /// <summary>The age of the oldest mark that the sidecar has not heard of.</summary>
        internal TimeSpan OldestMarked => marked.Count == 0 ? TimeSpan.Zero : Clock.Now - marked.Peek().Since;

        internal void Add(HeldEntity entity)
        {
            if (!entity.IsStored) return;
            (Sweep checks, Sweep poses) = sweeps[entity.Type];
            checks.Add(entity);
            if (entity.Type.GetPose != null) poses.Add(entity);
        }

        internal void Mark(HeldEntity entity, bool withFields = true)
        {
            entity.HasDirtyFields |= withFields;
            if (entity.IsQueued) return;
            entity.IsQueued = true;
            marks++;
            marked.Enqueue((entity, lastRun));
        }

        internal void MarkAll(IEnumerable<HeldEntity> entities)
        {
            foreach (HeldEntity entity in entities) Mark(entity);
        }

        /// <summary>Runs an action once all that is marked now has been sent, or is gone.</summary>
        internal void AfterMarked(Action action) => barriers.Enqueue((marks, action));

        internal Task Flush()
        {
            if (barriers.Count >= MaxWaitingFlushes) throw new MeshException(MeshError.BacklogFull, $"{MaxWaitingFlushes} flushes wait for the sidecar already");
            Promise<bool> promise = calls.Promise<bool>();
            MarkAll(saves.Failing());
            long deaths = session.Deaths;
            long failuresBefore = saves.Failures;
            AfterMarked(() =>
            {
                var failing = saves.Failing().Take(10).Select(entity => entity.Key).ToList();
                bool isWhole = failing.Count == 0 && saves.Failures == failuresBefore;
                // The next incarnation may confirm a flush that crossed a death, although it never got the changes before it.
                if (session.Deaths != deaths) promise.Fail(Interrupted());
                else calls.Send(new Flush(), Calls.For(promise, _ => session.Deaths != deaths ? throw Interrupted() : isWhole ? true : throw Incomplete(failing)));
            });
            return promise.Task;
        }

        internal void Run(Budget budget)
        {
            TimeSpan elapsed = Clock.Now - lastRun;
            lastRun += elapsed;
            for (Budget left = budget; marked.Count > 0 && session.HasRoomForCheckpoints && left.AllowsStep();) SendNext();
            PassBarriers();
            foreach ((Sweep checks, Sweep poses) in sweeps.Values)
            {
                if (!session.HasRoomForCheckpoints) return;
                checks.Run(elapsed, budget);
                poses.Run(elapsed, budget);
            }
        }

        /// <summary>Sends all that is marked, whatever waits already, for a shutdown.</summary>
        internal void SendMarked()
        {
            while (marked.Count > 0) SendNext();
            PassBarriers();
        }

        private static MeshException Interrupted() => new(MeshError.Interrupted, "the flush was interrupted: the worker dropped its entities");

        private static MeshException Incomplete(List<string> failing) =>
            new(MeshError.Failed, $"the flush saved all but what cannot be saved: [{string.Join(", ", failing)}]");

        private void SendNext()
        {
            HeldEntity entity = marked.Dequeue().Entity;
            bool withFields = entity.HasDirtyFields;
            (entity.IsQueued, entity.HasDirtyFields) = (false, false);
            saves.SendIfChanged(entity, withFields);
        }

        private void PassBarriers()
        {
            for (int left = barriers.Count; left > 0 && barriers.Peek().Through <= marks - marked.Count; left--) barriers.Dequeue().Action();
        }

        private Action<HeldEntity> PoseCheck(TypeDefinition type)
        {
            double metresSquared = type.Metres * type.Metres;
            double halfAngleCosine = Math.Cos(type.Degrees * Math.PI / 360);
            return entity =>
            {
                try
                {
                    (LocalPose now, LocalPose sent) = (type.PoseOf(entity.Object), entity.SentPose);
                    if (Vector3.DistanceSquared(now.Position, sent.Position) <= metresSquared
                        && (now.Rotation == sent.Rotation || Math.Abs(Quaternion.Dot(now.Rotation, sent.Rotation)) >= halfAngleCosine))
                    {
                        return;
                    }

                    saves.SendIfChanged(entity, true);
                }
                catch (Exception e)
                {
                    saves.Fail(entity, e);
                }
            };
        }
    }
}
