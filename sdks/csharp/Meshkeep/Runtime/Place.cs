using System;

namespace Meshkeep
{
    /// <summary>Where to put an entity. Its pose is relative to that place.</summary>
    public sealed class Place
    {
        private Place(object? target, bool isAboard = false) => (Target, IsAboard) = (target, isAboard);

        /// <summary>In no container. Only for entities that are found by key.</summary>
        public static Place Nowhere { get; } = new(null);

        internal object? Target { get; }

        internal bool IsAboard { get; }

        /// <summary>A container of this worker.</summary>
        public static Place In(Container container) => In(container.Area);

        /// <summary>A chunk or instance, whether or not anyone simulates it.</summary>
        public static Place In(Area area) => new(area ?? throw new ArgumentNullException(nameof(area)));

        /// <summary>A container that the mesh knows, on any worker.</summary>
        public static Place In(string containerId) => new(Limits.Key(containerId, "container id"));

        /// <summary>Inside an entity of a carrier type that this worker holds.</summary>
        public static Place Aboard(object carrier) => new(carrier ?? throw new ArgumentNullException(nameof(carrier)), true);
    }

    /// <summary>Where an entity is, as its record says.</summary>
    /// <param name="Scope">Empty for the public world.</param>
    /// <param name="ContainerId">Empty aboard a carrier, and for an entity that is nowhere.</param>
    /// <param name="Part">The container's part id, such as <c>c/4/0/5</c>.</param>
    /// <param name="CarrierKey">Empty unless it is aboard a carrier.</param>
    public sealed record Whereabouts(string Scope, string ContainerId, string Part, string CarrierKey);

    /// <summary>A worker that holds an entity.</summary>
    /// <param name="WorkerId">Its id.</param>
    /// <param name="Address">What it advertises to gateways; may be empty.</param>
    public sealed record Holder(string WorkerId, string Address);
}
