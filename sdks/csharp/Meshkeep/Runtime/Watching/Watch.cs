using System;
using System.Collections.Generic;
using System.Linq;
using Meshkeep.Game;
using Meshkeep.Protocol;
using Meshkeep.Types;

namespace Meshkeep
{
    /// <summary>Read-only copies of stored entities that this worker does not hold. Each is seen once, may then change, and is gone once.</summary>
    public sealed class Watch : Subscription
    {
        private const int MaxPerWorker = 65_536;

        private readonly Dictionary<string, WatchedEntity> copies = new();
        private readonly Subscribers<Action<WatchedEntity>> seen = new(nameof(Seen));
        private readonly Subscribers<Action<WatchedEntity>> changed = new(nameof(Changed));
        private readonly Subscribers<Action<WatchedEntity>> moved = new(nameof(Moved));
        private readonly Subscribers<Action<WatchedEntity, GoneCause>> gone = new(nameof(Gone));
        private readonly Subscribers<Action> ready = new(nameof(Ready));
        private readonly TypeRegistry types;
        private readonly Callbacks callbacks;
        private (List<string> Containers, List<string> Keys) targets;

        internal Watch(TypeRegistry types, Callbacks callbacks) => (this.types, this.callbacks) = (types, callbacks);

        /// <summary>An entity is shown for the first time.</summary>
        public event Action<WatchedEntity> Seen { add => seen.Add(value); remove => seen.Remove(value); }

        /// <summary>Its state, place or holder has changed. A worker that falls far behind skips to the newest version.</summary>
        public event Action<WatchedEntity> Changed { add => changed.Add(value); remove => changed.Remove(value); }

        /// <summary>Only its pose or velocity has. While this has no subscriber, <see cref="Changed"/> is raised in its place.</summary>
        public event Action<WatchedEntity> Moved { add => moved.Add(value); remove => moved.Remove(value); }

        /// <summary>It is no longer shown. This gives its last version.</summary>
        public event Action<WatchedEntity, GoneCause> Gone { add => gone.Add(value); remove => gone.Remove(value); }

        /// <summary>All that was there at the last update has been seen.</summary>
        public event Action Ready { add => ready.Add(value); remove => ready.Remove(value); }

        /// <summary>Whether it has all that was there at its last update.</summary>
        public bool IsReady { get; private set; }

        /// <summary>What it shows now.</summary>
        public IReadOnlyCollection<WatchedEntity> All => copies.Values;

        /// <summary>The copy of a key, if it shows one.</summary>
        public WatchedEntity? Find(string key) => copies.GetValueOrDefault(key);

        /// <summary>Watches these instead. What is in both stays as it is.</summary>
        public void Update(IEnumerable<Area> areas) => Update(areas.Select(area => area.Id));

        /// <inheritdoc cref="Update(IEnumerable{Area})"/>
        public void Update(IEnumerable<string>? containerIds = null, IEnumerable<string>? keys = null)
        {
            (List<string> Containers, List<string> Keys) next = (Checked(containerIds, "container id"), Checked(keys, "key"));
            Owner.Admit(this, next.Containers.Count + next.Keys.Count, MaxPerWorker, "watched containers and keys");
            (targets, IsReady) = (next, false);
        }

        internal override object Command() => new Protocol.Watch { Id = Id, Containers = targets.Containers, Keys = targets.Keys };

        internal override void Interrupt()
        {
            IsReady = false;
            foreach (string key in copies.Keys.ToList()) Remove(key, GoneCause.Interrupted);
        }

        internal void On(Seen version)
        {
            WatchedEntity copy = copies[version.Stored.Key] = new WatchedEntity(version, types);
            callbacks.Raise(version.Change == Change.Seen ? seen : version.Change == Change.Moved && moved.All.Length > 0 ? moved : changed, copy.Key, copy);
        }

        internal void Remove(string key, GoneCause why)
        {
            if (copies.Remove(key, out WatchedEntity last) && Owner.Find(Id) != null) callbacks.Raise(gone, key, last, why);
        }

        internal void OnReady()
        {
            // It may be the answer to an earlier update.
            IsReady = !IsQueued && Unconfirmed == 0;
            if (IsReady) callbacks.Raise(ready);
        }

        internal void OnDeclaredDead() => IsReady = false;

        private static List<string> Checked(IEnumerable<string>? names, string what) => names?.Select(name => Limits.Key(name, what)).Distinct().ToList() ?? new();
    }

    /// <summary>Why a watched entity is no longer shown.</summary>
    public enum GoneCause
    {
        /// <summary>It went to a place that is not watched.</summary>
        Left = Protocol.GoneCause.Left,

        /// <summary>It was deleted.</summary>
        Destroyed = Protocol.GoneCause.Destroyed,

        /// <summary>It was stowed, or is a player who has logged out. A watch of its key goes on showing it.</summary>
        PutAway = Protocol.GoneCause.PutAway,

        /// <summary>This worker holds it now, and <see cref="Worker.Arrived"/> follows.</summary>
        ArrivedHere = Protocol.GoneCause.ArrivedHere,

        /// <summary>Its place is no longer watched, or its carrier is gone from the watch.</summary>
        Unwatched = Protocol.GoneCause.Unwatched,

        /// <summary>This worker was declared dead, or lost its sidecar. Everything is seen anew once it has joined again.</summary>
        Interrupted = Protocol.GoneCause.Interrupted,
    }
}
