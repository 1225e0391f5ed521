using System;
using Meshkeep.Protocol;

namespace Meshkeep
{
    /// <summary>Something that the mesh could not do, through no mistake in the call.</summary>
    public sealed class MeshException : Exception
    {
        /// <summary>Says what went wrong.</summary>
        public MeshException(MeshError kind, string message, Exception? cause = null)
            : base(message, cause) => Kind = kind;

        /// <summary>What went wrong, and so what to do.</summary>
        public MeshError Kind { get; }
    }

    /// <summary>The kinds of <see cref="MeshException"/>.</summary>
    public enum MeshError
    {
        /// <summary>The worker was declared dead, lost its sidecar or shut down before the verdict. A write may or may not have been stored.</summary>
        Interrupted = FailureKind.Interrupted,

        /// <summary>The worker is not a member of the mesh now. Try again once <see cref="Health.IsMember"/>.</summary>
        NotJoined = FailureKind.NotJoined,

        /// <summary>Too much waits to be sent, and the call changed nothing. Try again once <see cref="Health.HasRoom"/>.</summary>
        BacklogFull = FailureKind.BacklogFull,

        /// <summary>The sidecar gave up waiting.</summary>
        TimedOut = FailureKind.TimedOut,

        /// <summary>The sidecar withdrew the request.</summary>
        Cancelled = FailureKind.Cancelled,

        /// <summary>There is no record with that key.</summary>
        NoRecord = FailureKind.NoRecord,

        /// <summary>The record is of another type, or this build cannot read it. It stays in the store as it is.</summary>
        Unreadable = FailureKind.Unreadable,

        /// <summary>An entity left this worker before the code that uses it ran. The call changed nothing.</summary>
        NotHeld = FailureKind.NotHeld,

        /// <summary>An entity cannot be saved, a query was refused, or the game's own code threw.</summary>
        Failed = FailureKind.Failed,

        /// <summary>The service cannot answer a query now. Try again.</summary>
        Unavailable = FailureKind.Unavailable,

        /// <summary>A message that was asked took no effect.</summary>
        Returned = FailureKind.Returned,

        /// <summary>A key cannot be reserved, because it has a record or somebody is creating one.</summary>
        Taken = FailureKind.Taken,
    }
}
