using System;
using Meshkeep.Game;
using Meshkeep.Link;
using Meshkeep.Protocol;
using Meshkeep.Types;

namespace Meshkeep.Entities
{
    /// <summary>Turns what the sidecar brings into the game's objects.</summary>
    internal sealed class Arrivals
    {
        private readonly Session session;
        private readonly Calls calls;
        private readonly TypeRegistry types;
        private readonly Roster roster;
        private readonly Checkpoints checkpoints;
        private readonly Callbacks callbacks;
        private readonly GameEvents events;

        internal Arrivals(Session session, Calls calls, TypeRegistry types, Roster roster, Checkpoints checkpoints, Callbacks callbacks, GameEvents events) =>
            (this.session, this.calls, this.types, this.roster, this.checkpoints, this.callbacks, this.events) = (session, calls, types, roster, checkpoints, callbacks, events);

        internal void On(Arrived arrived)
        {
            HeldEntity? former = roster.WithId(arrived.Onto);
            HeldEntity entity;
            try
            {
                entity = Load(arrived, former);
            }
            catch (Exception e)
            {
                if (former is { IsGone: false }) roster.Drop(former, DepartureKind.Unloaded);
                Reject(arrived.Entity, types.Types[arrived.Type], e);
                return;
            }

            // The game never learnt that it had gone.
            if (former != null && arrived.Kind == Protocol.ArrivalKind.PutBack) return;
            var how = new Arrival((ArrivalKind)arrived.Kind, entity.Key, entity.Place);
            if (callbacks.Raise(events.Arrived, entity.Key, entity.Object, how, later => SetAside(entity, later)) is { } thrown) SetAside(entity, thrown);
        }

        private void SetAside(HeldEntity entity, Exception thrown)
        {
            if (entity.IsGone) return;
            Reject(entity.Id, entity.Type, thrown);
            roster.Drop(entity, DepartureKind.Unloaded);
        }

        private HeldEntity Load(Arrived arrived, HeldEntity? former)
        {
            TypeDefinition type = types.Types[arrived.Type];
            object? onto = former?.Object ?? calls.Find(arrived.Onto)?.Onto;
            if (former == null && onto != null && roster.Of(onto) is { } other)
                throw new ArgumentException($"the object that it was to be loaded into is {other.Key} by now");
            var entity = new HeldEntity(arrived.Entity, arrived.Key, type, onto ?? type.Create(), arrived.Place.ToPublic()) { Group = arrived.Group };
            // An object that a claim has made has these values already, and whatever it has changed since.
            bool isNew = onto != null && arrived.Kind == Protocol.ArrivalKind.Created;
            if (!isNew)
            {
                type.State.Load(entity.Object, arrived.Values.Split());
                type.Travelling.Load(entity.Object, arrived.Travelling.Split());
                type.SetMotion(entity.Object, arrived.Pose, arrived.Velocity);
            }

            entity.SentMotion(arrived.Pose, arrived.Velocity);
            entity.Sent(isNew ? arrived.Values : AsLoaded(entity));
            if (former != null) roster.Remove(former);
            roster.Add(entity);
            checkpoints.Add(entity);
            if (onto != null) checkpoints.Mark(entity);
            return entity;
        }

        /// <summary>The values to compare later ones with. One that the record lacks may not be fit to save until the game has set it.</summary>
        private static ValueList AsLoaded(HeldEntity entity)
        {
            try
            {
                return entity.Type.State.Encode(entity.Object);
            }
            catch (StateException)
            {
                return default;
            }
        }

        private void Reject(long entity, TypeDefinition type, Exception why) =>
            session.Send(new Reject { Entity = entity, Why = Limits.Fit(StateException.At(type.Name, why).Message) });
    }
}
