using System;
using System.Threading.Tasks;
using Meshkeep.Containers;
using Meshkeep.Entities;

namespace Meshkeep
{
    /// <summary>A container under one lease of this worker. A later lease of the same container is another object.</summary>
    public sealed class Container
    {
        private readonly Leases leases;

        internal Container(Area area, Leases leases) => (Area, this.leases) = (area, leases);

        /// <summary>Its id in the mesh.</summary>
        public string Id => Area.Id;

        /// <summary>What and where it is.</summary>
        public Area Area { get; }

        /// <summary>False once the lease is lost.</summary>
        public bool IsLeased { get; internal set; } = true;

        /// <summary>Whether its restore has finished, cargo and scene objects included.</summary>
        public bool IsReady { get; internal set; }

        /// <summary>Once it is ready: whether the store had any record in it, those that return only by key included.</summary>
        public bool HasRecords { get; internal set; }

        internal TimeSpan HeldUntil { get; set; }

        /// <summary>
        /// Fills the container, once in the life of the world. The spawns and the mark that they were made are one atomic write, so a
        /// crash neither repeats nor halves them, and a looted container stays empty.
        /// </summary>
        /// <param name="name">What is seeded, such as <c>crates-v1</c>.</param>
        /// <param name="seed">Runs inside a later poll, if at all.</param>
        /// <returns>True once it has run here and is saved; false if it had run before, or the lease was lost first.</returns>
        public Task<bool> SeedOnceAsync(string name, Action<Seeder> seed) => leases.SeedOnce(this, Limits.Key(name, "seed's name"), Limits.Synchronous(seed, "a seeder"));

        /// <summary>Tells the planner what the container costs, in place of its estimate from entity counts.</summary>
        public void ReportCost(double cost) => leases.ReportCost(this, cost);

        /// <inheritdoc/>
        public override string ToString() => Id;
    }

    /// <summary>Spawns what a container starts with. <see cref="Worker.Arrived"/> is not raised for these entities.</summary>
    public sealed class Seeder
    {
        private readonly Mutation mutation;
        private readonly Container container;

        internal Seeder(Mutation mutation, Container container) => (this.mutation, this.container) = (mutation, container);

        /// <summary>Spawns into the container, unless another place is given.</summary>
        public T Spawn<T>(T entity, Place? place = null, EntityType<T>? type = null)
            where T : class
        {
            mutation.Spawn(entity, place ?? Place.In(container), type, null);
            return entity;
        }
    }

    /// <summary>Asks the planner not to move a container for now. It expires by itself, and dies with its worker.</summary>
    public sealed class Hold : IDisposable
    {
        private readonly Container container;
        private readonly Leases leases;

        internal Hold(Container container, Leases leases) => (this.container, this.leases) = (container, leases);

        /// <summary>The longest hold. A longer one is cut to this.</summary>
        public static TimeSpan Max => TimeSpan.FromMinutes(2);

        /// <summary>The time until it expires.</summary>
        public TimeSpan Remaining => container.IsLeased && container.HeldUntil - Game.Clock.Now is { Ticks: > 0 } left ? left : TimeSpan.Zero;

        /// <summary>Releases this worker's hold on the container.</summary>
        public void Dispose() => leases.Hold(container, TimeSpan.Zero, "");
    }
}
