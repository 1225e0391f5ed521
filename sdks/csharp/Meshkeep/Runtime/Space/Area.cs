using System.Numerics;

namespace Meshkeep
{
    /// <summary>What a container is, whoever simulates it: a district of the world file, a chunk, an instance.</summary>
    /// <param name="Id">Unique in the mesh, across scopes.</param>
    /// <param name="Scope">The instance or grid that it belongs to; empty for the public world.</param>
    /// <param name="Part">Its id within the scope, such as <c>c/4/0/5</c>; may be empty.</param>
    /// <param name="Centre">In its scope.</param>
    /// <param name="Size">In metres.</param>
    /// <param name="Hint">For the planner, such as <c>x2,group=keep</c>.</param>
    public sealed record Area(string Id, string Scope, string Part, Vector3 Centre, Vector3 Size, string Hint = "")
    {
        /// <summary>One part of an instance, such as a dungeon or a house, centred on the origin of its scope.</summary>
        public static Area Instance(string scope, string part, Vector3 size) =>
            new(ChunkIds.Scoped(Limits.Key(scope, "scope"), part), scope, part, Vector3.Zero, size);

        /// <summary>A position in the scope, as entities in this container store it.</summary>
        public Vector3 ToLocal(Vector3 inScope) => inScope - Centre;

        /// <summary>The reverse of <see cref="ToLocal"/>.</summary>
        public Vector3 ToScope(Vector3 local) => local + Centre;
    }
}
