using System;
using System.Collections.Generic;
using System.Linq;
using Meshkeep.Protocol;
using Meshkeep.Types;

namespace Meshkeep
{
    /// <summary>Sets up a <see cref="Worker"/>. Only the id is required. They are read once, when it starts.</summary>
    public sealed class WorkerOptions
    {
        /// <summary>The slot that this process fills, such as its pod's name. A process that joins with it replaces the earlier.</summary>
        public string Id { get; set; } = "";

        /// <summary>The game's entity types.</summary>
        public IList<EntityType> Types { get; } = new List<EntityType>();

        /// <summary>The messages that this build sends, and none of its types handles.</summary>
        public IList<MessageType> Messages { get; } = new List<MessageType>();

        /// <summary>A socket's path, or <c>tcp:127.0.0.1:PORT</c>. By default it is <c>MESHKEEP_SIDECAR</c>, or else <c>~/.meshkeep/sidecar.sock</c>.</summary>
        public string? Sidecar { get; set; }

        /// <summary>For TCP. By default it is <c>MESHKEEP_SIDECAR_TOKEN</c>, or else what <c>~/.meshkeep/sidecar.token</c> holds.</summary>
        public string? Token { get; set; }

        /// <summary>Where gateways reach this worker.</summary>
        public string Advertise { get; set; } = "";

        /// <summary>Names the build, since a new one releases parked containers. By default it comes from the assemblies that hold its types.</summary>
        public string? GameVersion { get; set; }

        /// <summary>How much this worker can simulate, relative to others.</summary>
        public double Capacity { get; set; } = 1;

        /// <summary>What <see cref="Worker.ReportTick"/> is measured against.</summary>
        public TimeSpan TickPeriod { get; set; } = TimeSpan.FromTicks(TimeSpan.TicksPerSecond / 60);

        /// <summary>The least time between two saves of an entity that keeps being marked dirty.</summary>
        public TimeSpan SaveEvery { get; set; } = TimeSpan.FromMilliseconds(60);

        /// <summary>How often each pose is compared with its last save.</summary>
        public TimeSpan PoseEvery { get; set; } = TimeSpan.FromMilliseconds(500);

        /// <summary>How often each entity is read whole, to find the changes that were not marked.</summary>
        public TimeSpan CheckEvery { get; set; } = TimeSpan.FromSeconds(5);

        /// <summary>How long <see cref="Worker.JoinAsync"/> waits for a sidecar and for the mesh.</summary>
        public TimeSpan JoinTimeout { get; set; } = TimeSpan.FromSeconds(30);

        /// <summary>How long the game may go without polling before its entities go to other workers.</summary>
        public TimeSpan StallTimeout { get; set; } = TimeSpan.FromSeconds(30);

        /// <summary>How long a drain may take before the worker stops anyway.</summary>
        public TimeSpan DrainTimeout { get; set; } = TimeSpan.FromSeconds(20);

        /// <summary>On Ctrl-C, and on .NET also on SIGTERM, drains and keeps the process alive until the worker is disposed of.</summary>
        public bool DrainOnExit { get; set; }

        /// <summary>Takes warnings, from any thread. By default they go to the standard error.</summary>
        public Action<string> Log { get; set; } = warning => Console.Error.WriteLine("Meshkeep: " + warning);

        /// <summary>
        /// Gets where a callback of the game threw, such as <c>Arrived of crate:1</c>, and what; and the failures of calls that have no
        /// task. What it throws itself leaves through <see cref="Worker.Poll()"/>. By default it logs, and rethrows only a lack of memory.
        /// </summary>
        public Action<string, Exception>? OnError { get; set; }

        internal static int SaveInterval(TimeSpan interval) => interval == TimeSpan.Zero ? 0 : Limits.Positive(interval, "save interval").ToMillis();

        internal Hello HelloOf(TypeRegistry types)
        {
            Limits.Positive(PoseEvery, "pose interval");
            Limits.Positive(CheckEvery, "check interval");
            return new Hello
            {
                Worker = Limits.Key(Id, "worker's Id"),
                Address = Limits.Text(Advertise, "address"),
                GameVersion = Limits.Fit(GameVersion ?? string.Join("", types.Types.Select(type => $"{type.Class.Module.ModuleVersionId:N}").Distinct())),
                Types = types.Types.Select(type => type.Declare(types.Messages)).ToList(),
                Messages = types.Messages.Select(message => message.Declare()).ToList(),
                JoinTimeoutMs = Limits.Positive(JoinTimeout, "join timeout").ToMillis(),
                Capacity = Capacity,
                TickPeriodMicros = (Limits.Positive(TickPeriod, "tick period") * 1000).ToMillis(),
                SaveEveryMs = SaveInterval(SaveEvery),
                StallTimeoutMs = Limits.Positive(StallTimeout, "stall timeout").ToMillis(),
                DrainTimeoutMs = Limits.Positive(DrainTimeout, "drain timeout").ToMillis(),
            };
        }
    }
}
