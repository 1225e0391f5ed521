using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Meshkeep.Entities;
using Meshkeep.Game;
using Meshkeep.Link;
using Meshkeep.Protocol;

namespace Meshkeep.Containers
{
    /// <summary>The containers that this worker simulates, and the calls about them.</summary>
    internal sealed class Leases
    {
        private readonly Session session;
        private readonly Calls calls;
        private readonly AtomicSaves atomicSaves;
        private readonly Callbacks callbacks;
        private readonly GameEvents events;
        private readonly ThreadGuard guard;

        internal Leases(Dictionary<string, Container> leased, Session session, Calls calls, AtomicSaves atomicSaves, Callbacks callbacks, GameEvents events, ThreadGuard guard) =>
            (ById, this.session, this.calls, this.atomicSaves, this.callbacks, this.events, this.guard) = (leased, session, calls, atomicSaves, callbacks, events, guard);

        internal Dictionary<string, Container> ById { get; }

        internal void On(ContainerGained gained)
        {
            Container container = ById[gained.Area.Id] = new Container(gained.Area.ToArea(), this);
            callbacks.Raise(events.ContainerGained, container.Id, container);
            session.Send(new ContainerTaken { Id = container.Id });
        }

        internal void On(ContainerReady ready)
        {
            if (!ById.TryGetValue(ready.Id, out Container container)) return;
            (container.IsReady, container.HasRecords) = (true, ready.HasRecords);
            callbacks.Raise(events.ContainerReady, container.Id, container);
        }

        internal void Lose(string id)
        {
            if (!ById.Remove(id, out Container container)) return;
            container.IsLeased = false;
            callbacks.Post(() => callbacks.Raise(events.ContainerLost, id, container));
        }

        internal Task<bool> SeedOnce(Container container, string name, Action<Seeder> seed)
        {
            guard.Check();
            Promise<bool> promise = calls.Promise<bool>();
            Call call = Calls.For(promise, seeded => (bool)seeded!);
            call.OnTurn = () => Seed(call, container, name, seed);
            if (container.IsLeased) calls.Ask(new SeedOnce { Container = container.Id, Name = name }, call, promise, default);
            else callbacks.Post(() => promise.Succeed(false));
            return promise.Task;
        }

        internal void ReportCost(Container container, double cost)
        {
            guard.CheckThread();
            if (!(cost >= 0 && double.IsFinite(cost))) throw new ArgumentException($"a cost must be 0 or more, not {cost}");
            if (container.IsLeased && session.HasRoomForCheckpoints) session.Send(new ReportCost { Container = container.Id, Cost = cost });
        }

        internal Hold Hold(Container container, TimeSpan time, string reason)
        {
            guard.Check();
            if (time < TimeSpan.Zero) throw new ArgumentException($"a hold cannot last {time}");
            if (time > Meshkeep.Hold.Max) time = Meshkeep.Hold.Max;
            var hold = new Protocol.Hold { Container = container.Id, Millis = time.ToMillis(), Reason = Limits.Text(reason, "reason") };
            if (container.IsLeased) calls.Tell("the hold of " + container.Id, hold);
            if (time == TimeSpan.Zero || Clock.Now + time > container.HeldUntil) container.HeldUntil = Clock.Now + time;
            return new Hold(container, this);
        }

        private void Seed(Call call, Container container, string name, Action<Seeder> seed)
        {
            Mutation mutation = atomicSaves.Begin(Array.Empty<HeldEntity>());
            try
            {
                List<Update> none = atomicSaves.Run(mutation, () => seed(new Seeder(mutation, container)));
                session.Send(new Seeded { Seeding = call.Id, Spawns = mutation.Effects.Spawns });
                atomicSaves.Commit(mutation, none);
            }
            catch (Exception e)
            {
                atomicSaves.Undo(mutation);
                session.Send(new Seeded { Seeding = call.Id, Failure = Limits.Fit($"{e.GetType().Name}: {e.Message}") });
                callbacks.Report($"the seeder {name} of {container.Id}", e);
            }
        }
    }
}
