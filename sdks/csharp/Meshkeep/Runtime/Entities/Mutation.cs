using System;
using System.Collections.Generic;
using System.Linq;
using Meshkeep.Link;
using Meshkeep.Protocol;
using Meshkeep.Types;

namespace Meshkeep.Entities
{
    /// <summary>What the game's code has done in one atomic save. Nothing of it is sent yet.</summary>
    internal sealed class Mutation
    {
        private readonly Session session;
        private readonly TypeRegistry types;
        private readonly Roster roster;
        private readonly Placement placement;

        internal Mutation(List<(HeldEntity, Content)> members, Session session, TypeRegistry types, Roster roster, Placement placement) =>
            (Members, this.session, this.types, this.roster, this.placement) = (members, session, types, roster, placement);

        internal List<(HeldEntity Entity, Content Before)> Members { get; }

        internal List<(HeldEntity Entity, Spawn Spawn)> Spawned { get; } = new();

        internal List<HeldEntity> Destroyed { get; } = new();

        internal Effects Effects { get; } = new();

        internal bool IsOver { get; set; }

        internal int EntitiesWritten =>
            Members.Count + Spawned.Count + Destroyed.Count <= Limits.MaxMembers
                ? Members.Count + Spawned.Count + Destroyed.Count
                : Members.Select(member => member.Entity).Concat(Spawned.Select(each => each.Entity)).Union(Destroyed).Count(entity => entity.IsStored);

        internal bool Involves(HeldEntity entity) => Members.Any(member => member.Entity == entity) || Spawned.Any(each => each.Entity == entity);

        internal void Spawn(object entity, Place place, EntityType? type, ReservedKey? key)
        {
            RequireOpen();
            if (key != null && (!key.IsOpen || roster.WithKey(key.Key) != null))
                throw new ArgumentException($"{key.Key} is no longer reserved; spawn under it once, right after the await");
            Spawned.Add(placement.Create(entity, place, type, key));
            Effects.Spawns.Add(Spawned[^1].Spawn);
        }

        internal void Destroy(object entity)
        {
            RequireOpen();
            HeldEntity held = roster.Require(entity);
            if (Destroyed.Contains(held)) return;
            Destroyed.Add(held);
            Effects.Destroys.Add(held.Id);
        }

        internal string KeyOf(object entity) => roster.Require(entity).Key;

        internal Send Send(string to, MessageType type, object? body)
        {
            RequireRoom();
            Effects.Sends.Add(types.Compose(to, type, body));
            return Effects.Sends[^1];
        }

        /// <summary>Returns the timer's id.</summary>
        internal string SendLater(string to, MessageType type, object? body, TimeSpan time, bool isSinceEpoch)
        {
            var timer = new Protocol.Timer { Id = session.NextId(), Millis = (long)Math.Ceiling(time.TotalMilliseconds), Absolute = isSinceEpoch };
            Send(to, type, body).Timer = timer;
            return $"{to}\tmail/{session.NameOf(timer.Id)}";
        }

        internal void Cancel(string timerId)
        {
            RequireRoom();
            string[] parts = timerId.Split("\tmail/");
            if (parts.Length != 2) throw new ArgumentException($"'{timerId}' is not the id of a timer");
            Effects.Cancels.Add($"{Limits.Key(parts[0], "recipient's key")}\tmail/{Limits.Key(parts[1], "timer's id")}");
        }

        internal void RequireOpen()
        {
            if (IsOver) throw new InvalidOperationException("this atomic save is over; use it only inside its mutation or handler");
        }

        private void RequireRoom()
        {
            RequireOpen();
            Limits.AtMost(Effects.Sends.Count + Effects.Cancels.Count + 1, Limits.MaxMessagesPerSave, "messages sent and cancelled in one atomic save");
        }
    }
}
