using System;
using System.Diagnostics.CodeAnalysis;

namespace Meshkeep
{
    /// <summary>How a worker stands with the mesh.</summary>
    [SuppressMessage("Performance", "CA1815", Justification = "Two readings are never compared.")]
    public readonly struct Health
    {
        /// <summary>False while it joins, for the first time or again.</summary>
        public bool IsMember { get; internal init; }

        /// <summary>No heartbeat has landed for the mesh's timeout, or the sidecar is silent. It may have been declared dead without knowing.</summary>
        public bool IsCutOff { get; internal init; }

        /// <summary>False once the backlog is full, when calls that write throw <see cref="MeshException"/>.</summary>
        public bool HasRoom { get; internal init; }

        /// <summary>The age of the oldest known change that a crash now could lose.</summary>
        public TimeSpan OldestUnsaved { get; internal init; }

        /// <summary>How long its oldest request has waited for the service.</summary>
        public TimeSpan VerdictLag { get; internal init; }

        /// <summary>What waits to be sent, here and in the sidecar.</summary>
        public long BacklogBytes { get; internal init; }
    }

    /// <summary>A worker's figures for a metrics library: counts since it started, and what it holds now.</summary>
    [SuppressMessage("Performance", "CA1815", Justification = "Two readings are never compared.")]
    public readonly struct WorkerStats
    {
        /// <summary>How it stands.</summary>
        public Health Health { get; internal init; }

        /// <summary>The entities that it holds.</summary>
        public int Entities { get; internal init; }

        /// <summary>The containers that it has leased.</summary>
        public int Containers { get; internal init; }

        /// <summary>Versions sent.</summary>
        public long Saves { get; internal init; }

        /// <summary>Times that an entity could not be saved.</summary>
        public long SaveFailures { get; internal init; }

        /// <summary>Entities that came from the store.</summary>
        public long Restored { get; internal init; }

        /// <summary>Records that could not be loaded.</summary>
        public long RestoreFailures { get; internal init; }

        /// <summary>Entities that other workers passed to it.</summary>
        public long HandedIn { get; internal init; }

        /// <summary>Entities that it passed on.</summary>
        public long HandedOut { get; internal init; }

        /// <summary>Handovers of a cohesion group that had members on another worker too.</summary>
        public long SplitGroups { get; internal init; }

        /// <summary>Times that it was declared dead, or lost its sidecar.</summary>
        public long Deaths { get; internal init; }

        /// <summary>Errors that went to <see cref="WorkerOptions.OnError"/>.</summary>
        public long CallbackErrors { get; internal init; }

        /// <summary>How long its latest container took to become ready.</summary>
        public TimeSpan LastRestore { get; internal init; }
    }
}
