using System;
using System.Collections.Generic;
using System.Linq;
using Meshkeep.Containers;
using Meshkeep.Protocol;

namespace Meshkeep
{
    /// <summary>Something that the mesh does for a worker until it is disposed of, also after the worker has joined again.</summary>
    public abstract class Subscription : IDisposable
    {
        private protected Subscription()
        {
        }

        internal Subscriptions Owner { get; set; } = null!;

        internal long Id { get; set; }

        /// <summary>How much it takes of the limit for its kind.</summary>
        internal int Size { get; set; }

        internal bool IsQueued { get; set; }

        /// <summary>Whether the present sidecar has been told of it.</summary>
        internal bool IsKnown { get; set; }

        /// <summary>The changes that the sidecar has been sent, and has not answered.</summary>
        internal int Unconfirmed { get; set; }

        /// <summary>Ends it. It raises no more events.</summary>
        public void Dispose()
        {
            Owner.Close(this);
            GC.SuppressFinalize(this);
        }

        internal abstract object Command();

        /// <summary>The sidecar is lost.</summary>
        internal virtual void Interrupt()
        {
        }
    }

    /// <summary>Keeps chunks or instances leased, to this worker or another. When nobody wants one, it is saved and retired.</summary>
    public sealed class Interest : Subscription
    {
        private const int MaxPerWorker = 8_192;

        private readonly long carrier;
        private List<Protocol.Area> wanted = new();

        internal Interest(long carrier) => this.carrier = carrier;

        /// <summary>Wants these instead, as when a player has moved.</summary>
        public void Update(IEnumerable<Area> areas)
        {
            var next = areas.Select(area => area.ToWire()).ToList();
            // Interests overlap, so only the sidecar can tell what they come to together.
            Limits.AtMost(next.Count, MaxPerWorker, "wanted containers");
            Owner.Admit(this);
            wanted = next;
        }

        internal override object Command() => new Want { Id = Id, Areas = wanted, Carrier = carrier };

        // The carrier is gone with the sidecar, and whichever worker gets it asks again.
        internal override void Interrupt()
        {
            if (carrier != 0) Dispose();
        }
    }

    /// <summary>A portal that is not closed. The planner keeps the containers on both sides on one worker.</summary>
    public sealed class Portal : Subscription
    {
        private const int MaxPerWorker = 1_024;
        private const int MaxContainers = 256;

        private readonly string name;
        private readonly List<string> containers;
        private (string State, string WaitingFor) shown;

        internal Portal(string name, IEnumerable<string> containerIds)
        {
            this.name = Limits.Key(name, "portal's name");
            containers = containerIds.Select(id => Limits.Key(id, "container id")).ToList();
            Limits.AtMost(containers.Count, MaxContainers, "containers of a portal");
        }

        /// <summary>Sets what the dashboard shows, such as "opening" and "the far side to load".</summary>
        public void Describe(string state, string waitingFor)
        {
            (string, string) next = (Limits.Text(state, "state"), Limits.Text(waitingFor, "text"));
            Owner.Admit(this, 1, MaxPerWorker, "open portals");
            shown = next;
        }

        internal override object Command() => new LinkPortal { Id = Id, Name = name, Containers = containers, State = shown.State, WaitingFor = shown.WaitingFor };
    }

    /// <summary>A cohesion group with a number of its own. The number travels with its members through handovers.</summary>
    public sealed class Cohesion : IDisposable
    {
        private readonly Action<uint> dissolve;

        internal Cohesion(Action<uint> dissolve)
        {
            this.dissolve = dissolve;
            // The upper half, away from the small numbers that games choose.
            Group = BitConverter.ToUInt32(Guid.NewGuid().ToByteArray(), 0) | (1u << 31);
        }

        /// <summary>Its number.</summary>
        public uint Group { get; }

        /// <summary>Takes the members that are on this worker out of the group.</summary>
        public void Dispose() => dissolve(Group);
    }
}
