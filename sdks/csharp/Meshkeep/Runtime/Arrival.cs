using System.Collections.Generic;

namespace Meshkeep
{
    /// <summary>How an entity came to this worker. Its fields and pose are set already.</summary>
    /// <param name="Kind">The way in.</param>
    /// <param name="Key">Its key.</param>
    /// <param name="Place">Where it is.</param>
    public sealed record Arrival(ArrivalKind Kind, string Key, Whereabouts Place);

    /// <summary>The ways in.</summary>
    public enum ArrivalKind
    {
        /// <summary>It came back with its container or carrier.</summary>
        Restored = Protocol.ArrivalKind.Restored,

        /// <summary>It was asked for by key, and had a record.</summary>
        Claimed = Protocol.ArrivalKind.Claimed,

        /// <summary>It was asked for by key, and is new.</summary>
        Created = Protocol.ArrivalKind.Created,

        /// <summary>Another worker passed it on.</summary>
        HandedOver = Protocol.ArrivalKind.HandedOver,

        /// <summary>It had left, but its handover or removal did not take place.</summary>
        PutBack = Protocol.ArrivalKind.PutBack,
    }

    /// <summary>Why an entity is no longer on this worker. Changes to its object are not saved from now on.</summary>
    /// <param name="Kind">The way out.</param>
    /// <param name="Key">The key that it had.</param>
    /// <param name="NewHolder">The worker that it was handed to or that claimed it, where a gateway should redirect its client.</param>
    public sealed record Departure(DepartureKind Kind, string Key, Holder? NewHolder);

    /// <summary>The ways out.</summary>
    public enum DepartureKind
    {
        /// <summary>Its container is another worker's.</summary>
        HandedOver = Protocol.DepartureKind.HandedOver,

        /// <summary>The game released it.</summary>
        Released = Protocol.DepartureKind.Released,

        /// <summary>It, or its carrier, was stowed.</summary>
        Stowed = Protocol.DepartureKind.Stowed,

        /// <summary>Another worker claimed it or its carrier by key, or an operator has forced a change or is rolling it back.</summary>
        WantedElsewhere = Protocol.DepartureKind.WantedElsewhere,

        /// <summary>It is no longer simulated here, and could not travel. Its record is kept.</summary>
        Unloaded = Protocol.DepartureKind.Unloaded,

        /// <summary>Its record is deleted.</summary>
        Destroyed = Protocol.DepartureKind.Destroyed,

        /// <summary>This worker was declared dead, or lost its sidecar. The entity was dropped unsaved, and comes back from its last save.</summary>
        DeclaredDead = Protocol.DepartureKind.DeclaredDead,

        /// <summary>Its spawn failed, so it was never saved.</summary>
        Rejected = Protocol.DepartureKind.Rejected,
    }

    /// <summary>An operator's change to an entity in play. The object has the new values already, and they are being saved.</summary>
    /// <param name="Key">The entity's.</param>
    /// <param name="Fields">The stored names of the fields that were set.</param>
    /// <param name="Moved">Its pose or velocity was set.</param>
    /// <param name="By">Who made the change.</param>
    /// <param name="Reason">What they gave as the reason.</param>
    public sealed record OperatorEdit(string Key, IReadOnlyList<string> Fields, bool Moved, string By, string Reason);
}
