using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Meshkeep.Entities;
using Meshkeep.Protocol;

namespace Meshkeep
{
    // Containers, watches, and hints to the planner.
    public sealed partial class Worker
    {
        /// <summary>The containers that this worker simulates.</summary>
        public IReadOnlyCollection<Container> Containers => Looking.Leases.ById.Values;

        /// <summary>One of them by its id, or null.</summary>
        public Container? FindContainer(string id) => Looking.Leases.ById.GetValueOrDefault(id);

        /// <summary>Shows what is stored in some chunks, with whatever is aboard it, and then each change. Its events begin in a later poll.</summary>
        public Watch Watch(IEnumerable<Area> areas) => Watch(areas.Select(area => area.Id));

        /// <summary>The same for containers by id, and single entities by key.</summary>
        public Watch Watch(IEnumerable<string>? containerIds = null, IEnumerable<string>? keys = null) =>
            agent.Subscriptions.Open(new Watch(agent.Types, agent.Callbacks), watch => watch.Update(containerIds, keys));

        /// <summary>Has chunks or instances leased, for as long as the interest is open. A worker may want 8,192 at once.</summary>
        public Interest Request(IEnumerable<Area> areas) => agent.Subscriptions.Open(new Interest(0), interest => interest.Update(areas));

        /// <summary>Wants a container for a carrier's interior. It goes where the carrier goes, and the worker that gets the carrier asks again.</summary>
        public Interest RequestInterior(object carrier, Area interior) =>
            agent.Subscriptions.Open(new Interest(Acting.Roster.Require(carrier).Id), interest => interest.Update(new[] { interior }));

        /// <summary>Reports a portal between containers, until it is disposed of.</summary>
        public Portal LinkPortal(string name, IEnumerable<string> containerIds) =>
            agent.Subscriptions.Open(new Portal(name, containerIds), portal => portal.Describe("open", ""));

        /// <summary>Asks that a container stay where it is. A second hold extends the first and never shortens it; zero releases.</summary>
        public Hold Hold(Container container, TimeSpan time, string reason)
        {
            agent.Session.RequireSender();
            return agent.Leases.Hold(container, time, reason);
        }

        /// <summary>Puts an entity in a cohesion group, in place of its earlier one. 0 is none. A group is handed over whole.</summary>
        public void JoinGroup(object entity, uint group)
        {
            agent.Session.RequireSender();
            SetGroup(agent.Roster.Require(entity), group);
        }

        /// <summary>An entity's cohesion group, or 0.</summary>
        public uint GroupOf(object entity) => (uint)Looking.Roster.Require(entity).Group;

        /// <summary>Puts entities in a new cohesion group.</summary>
        public Cohesion KeepTogether(params object[] entities)
        {
            agent.Session.RequireSender();
            var cohesion = new Cohesion(group => Acting.Roster.All.Where(entity => entity.Group == group).ToList().ForEach(entity => SetGroup(entity, 0)));
            entities.Select(agent.Roster.Require).ToList().ForEach(entity => SetGroup(entity, cohesion.Group));
            return cohesion;
        }

        /// <summary>Whether both are here and sure to stay on one worker: by group, by carrier, or by being in one container.</summary>
        public Task<bool> AreTogetherAsync(object first, object second) =>
            Acting.Roster.Of(first) is { } one && agent.Roster.Of(second) is { } other
                ? agent.Calls.Ask(new AreTogether { First = one.Id, Second = other.Id }, answer => (bool)answer!, default)
                : Task.FromResult(false);

        private void SetGroup(HeldEntity entity, uint group)
        {
            agent.Session.Send(new JoinGroup { Entity = entity.Id, Group = group });
            entity.Group = group;
        }
    }
}
