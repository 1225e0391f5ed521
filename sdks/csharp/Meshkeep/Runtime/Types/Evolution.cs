using System;
using System.Collections.Generic;
using System.Linq;
using Meshkeep.Protocol;
using Meshkeep.State;

namespace Meshkeep.Types
{
    /// <summary>How a type's fields have changed from build to build. The sidecar applies the rules, and asks for the steps.</summary>
    internal sealed class Evolution
    {
        private readonly Dictionary<(int From, int To), Action<OldState>> steps = new();

        internal int Version { get; set; } = 1;

        internal List<(string From, string To)> Renamed { get; } = new();

        internal List<string> Removed { get; } = new();

        internal void AddStep(int from, int to, Action<OldState> step) => steps[(from, to)] = Limits.Synchronous(step, "an upgrade or downgrade");

        internal Layout LayoutOf(string typeName, FieldSet state)
        {
            int oldest = Version;
            while (steps.ContainsKey((oldest, oldest - 1))) oldest--;
            var upgrades = steps.Keys.Where(step => step.To > step.From).Select(step => step.From).ToList();
            if (upgrades.Count != Version - 1 || upgrades.Any(from => from < 1 || from >= Version))
                throw new ArgumentException($"the type {typeName} is at version {Version}, and needs one upgrade from each earlier version");
            if (oldest < 1 || steps.Count != upgrades.Count + Version - oldest)
                throw new ArgumentException($"the type {typeName} is at version {Version}, so its downgrades go to {Version - 1}, and on from there without a gap");

            var declared = state.Fields.SelectMany(field => new[] { field.Name, field.Derived ? StoredNames.FieldOf(field.Name) : field.Name }).ToList();
            string Present(string name) => declared.Contains(name) ? name : StoredNames.OfEntry(name);
            // A name that is gone was either a member's, which was stored in Java's spelling, or given as it stands.
            IEnumerable<string> Gone(string name) => declared.Contains(StoredNames.OfEntry(name)) ? new[] { name } : new[] { name, StoredNames.OfEntry(name) }.Distinct();
            return new Layout
            {
                Fields = state.Fields,
                Version = Version,
                OldestDowngrade = oldest,
                Renamed = Renamed.SelectMany(pair => Gone(pair.From), (pair, from) => (from, pair.To)).ToDictionary(pair => pair.from, pair => Present(pair.To)),
                Removed = Removed.SelectMany(Gone).ToList(),
            };
        }

        internal Converted Run(Protocol.Convert request)
        {
            try
            {
                var state = new OldState(request.Entries);
                steps[(request.FromVersion, request.ToVersion)](state);
                return new Converted { Entries = state.Entries };
            }
            catch (Exception e)
            {
                return new Converted { Failure = Limits.Fit($"{e.GetType().Name}: {e.Message}") };
            }
        }
    }
}
