using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Meshkeep
{
    /// <summary>A cell of a <see cref="ChunkGrid"/>.</summary>
    /// <param name="X">Cells from the origin along x.</param>
    /// <param name="Y">The same along y; 0 in a planar grid.</param>
    /// <param name="Z">The same along z.</param>
    public sealed record ChunkCoord(int X, int Y, int Z)
    {
        /// <summary>Its id within the scope.</summary>
        public string Part => FormattableString.Invariant($"c/{X}/{Y}/{Z}");
    }

    /// <summary>Cuts a scope into cubic chunks, or into columns. The ids are those that Java's grid gives.</summary>
    public sealed class ChunkGrid
    {
        private const int MaxChunksAround = 300_000;

        private readonly string scope;
        private readonly float cellSize;
        private readonly bool isPlanar;

        private ChunkGrid(string scope, float cellSize, bool isPlanar)
        {
            if (!(cellSize > 0 && float.IsFinite(cellSize))) throw new ArgumentException($"the cell size must be above 0, not {cellSize}");
            (this.scope, this.cellSize, this.isPlanar) = (scope, cellSize, isPlanar);
        }

        /// <summary>Columns with a side in metres. The public world's scope is empty.</summary>
        public static ChunkGrid Planar(string scope, float cellSize) => new(scope, cellSize, true);

        /// <summary>The same with cubes.</summary>
        public static ChunkGrid Volumetric(string scope, float cellSize) => new(scope, cellSize, false);

        /// <summary>The cell of a position in the scope.</summary>
        public ChunkCoord CoordOf(Vector3 position) => new(Cell(position.X), isPlanar ? 0 : Cell(position.Y), Cell(position.Z));

        /// <summary>The cell with this container id and part id, as a record gives them, or null if it is none of this grid's.</summary>
        public ChunkCoord? CoordOf(string containerId, string part) => ChunkIds.CoordOf(scope, containerId, part);

        /// <summary>The chunk of a cell.</summary>
        public Area Chunk(ChunkCoord coord)
        {
            ChunkCoord at = isPlanar ? coord with { Y = 0 } : coord;
            var centre = new Vector3(Middle(at.X), isPlanar ? 0 : Middle(at.Y), Middle(at.Z));
            return new Area(ChunkIds.Of(scope, at), scope, at.Part, centre, new Vector3(cellSize));
        }

        /// <summary>The chunk that has a position.</summary>
        public Area ChunkAt(Vector3 position) => Chunk(CoordOf(position));

        /// <summary>The chunk at a position and those up to a number of cells from it along each axis, nearest first.</summary>
        public IReadOnlyList<Area> Around(Vector3 position, int radius) => Near(CoordOf(position), radius).Select(Chunk).ToList();

        /// <summary>Finds the cell of a record that has no part id, by hashing the cells around a guess.</summary>
        public ChunkCoord? FindNear(string containerId, ChunkCoord hint, int radius) =>
            Near(hint, radius).FirstOrDefault(coord => ChunkIds.Of(scope, coord) == containerId);

        private IEnumerable<ChunkCoord> Near(ChunkCoord centre, int radius)
        {
            if (radius < 0 || Math.Pow((2.0 * radius) + 1, isPlanar ? 2 : 3) > MaxChunksAround)
                throw new ArgumentException($"the radius {radius} must be 0 or more, and cover at most {MaxChunksAround} chunks");
            IEnumerable<int> steps = Enumerable.Range(-radius, (2 * radius) + 1);
            return
                from x in steps
                from y in isPlanar ? new[] { 0 } : steps
                from z in steps
                orderby Math.Max(Math.Abs(x), Math.Max(Math.Abs(y), Math.Abs(z)))
                select new ChunkCoord(centre.X + x, isPlanar ? 0 : centre.Y + y, centre.Z + z);
        }

        private int Cell(float metres)
        {
            double cell = Math.Floor((double)metres / cellSize);
            return Math.Abs(cell) < int.MaxValue / 2.0 ? (int)cell : throw new ArgumentException($"the coordinate {metres} is in no chunk");
        }

        private float Middle(int cell) => (float)((cell + 0.5) * cellSize);
    }
}
