using System;
using System.Collections.Generic;
using Meshkeep.Game;

namespace Meshkeep.Entities
{
    /// <summary>Visits every entity once per period, a share in each poll, so that entities spawned together cause no burst.</summary>
    internal sealed class Sweep
    {
        private readonly Queue<HeldEntity> ring = new();
        private readonly TimeSpan period;
        private readonly Action<HeldEntity> visit;
        private double owed;

        internal Sweep(TimeSpan period, Action<HeldEntity> visit) => (this.period, this.visit) = (period, visit);

        internal void Add(HeldEntity entity) => ring.Enqueue(entity);

        /// <summary>Entities that are gone drop out here.</summary>
        internal void Run(TimeSpan elapsed, Budget budget)
        {
            for (owed = Math.Min(ring.Count, owed + (ring.Count * (elapsed / period))); owed >= 1 && budget.AllowsStep(); owed--)
            {
                HeldEntity entity = ring.Dequeue();
                if (entity.IsGone || !entity.IsStored) continue;
                ring.Enqueue(entity);
                visit(entity);
            }
        }
    }
}
