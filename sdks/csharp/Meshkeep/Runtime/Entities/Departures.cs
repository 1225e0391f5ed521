using System;
using System.Threading.Tasks;
using Meshkeep.Link;
using Meshkeep.Protocol;

namespace Meshkeep.Entities
{
    /// <summary>Lets entities go, at the game's word or the sidecar's.</summary>
    internal sealed class Departures
    {
        private readonly Session session;
        private readonly Calls calls;
        private readonly Roster roster;
        private readonly Saves saves;

        internal Departures(Session session, Calls calls, Roster roster, Saves saves) => (this.session, this.calls, this.roster, this.saves) = (session, calls, roster, saves);

        internal Task Remove(HeldEntity entity, Removal how, DepartureKind kind)
        {
            // What is kept must be fit to save, or the call is refused before anything has changed.
            Content last = how != Removal.Destroy ? saves.Capture(entity) : entity.Type.Declared.Carrier ? saves.CaptureLast(entity) : new Content();
            if (entity.HasSent(last.Values)) last.Values = default;
            foreach (HeldEntity rider in roster.CargoOf(entity))
            {
                if (how == Removal.Stow) saves.Capture(rider);
                saves.SendIfChanged(rider, true);
            }

            Task stored = calls.Write(new Remove { Entity = entity.Id, Content = last, How = how });
            roster.Drop(entity, kind);
            return stored;
        }

        internal Task Forget(HeldEntity entity)
        {
            if (entity.Type.Declared.Carrier) throw new ArgumentException($"{entity.Key} is a carrier, and its cargo is stored under its key");
            var promise = calls.Promise<bool>();
            var forget = new Remove { Entity = entity.Id, Content = saves.CaptureLast(entity), How = Removal.Forget };
            calls.Send(forget, Calls.For(promise, key =>
            {
                roster.SetKey(entity, (string)key!);
                return true;
            }));
            entity.IsStored = false;
            return promise.Task;
        }

        internal void On(Recall recall)
        {
            if (roster.WithId(recall.Entity) is not { } entity) return;
            var last = new GiveUp { Entity = entity.Id, Content = saves.CaptureLast(entity) };
            try
            {
                ValueList travelling = entity.Type.Travelling.Encode(entity.Object);
                Limits.AtMost(travelling.Encoded.Length, session.MaxStateBytes, "bytes that only travel");
                last.Travelling = travelling;
            }
            catch (ArgumentException e)
            {
                saves.Fail(entity, e);
            }

            session.Send(last);
            roster.Drop(entity, (DepartureKind)recall.Kind, recall.Next?.ToPublic());
        }

        internal void On(Left left)
        {
            if (roster.WithId(left.Entity) is { } entity) roster.Drop(entity, (DepartureKind)left.Kind);
        }

        /// <summary>Half a change must never be saved. So an entity that cannot be put back leaves, and comes back as it was.</summary>
        internal void Abandon(HeldEntity entity, Content before)
        {
            session.Send(new Remove { Entity = entity.Id, Content = before, How = entity.IsStored ? Removal.Release : Removal.Destroy });
            roster.Drop(entity, DepartureKind.Unloaded);
        }
    }
}
