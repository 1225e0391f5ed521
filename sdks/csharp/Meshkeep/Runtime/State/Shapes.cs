using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Meshkeep.Protocol;

namespace Meshkeep.State
{
    internal static class Shapes
    {
        internal static Shape Of(ShapeKind kind, params Shape[] parts) => Of(kind, Array.Empty<string>(), parts);

        internal static Shape Of(ShapeKind kind, IEnumerable<string> names, params Shape[] parts) =>
            new() { Kind = kind, Names = names.ToList(), Parts = parts.ToList() };

        internal static string NameOf(ShapeKind kind) => StoredNames.OfConstant(kind.ToString()).ToLowerInvariant();

        /// <summary>The bytes of zero, false, the empty text or collection, the first constant, or no turn.</summary>
        internal static byte[] ZeroOf(Shape shape) => shape.Kind switch
        {
            ShapeKind.Boolean or ShapeKind.Byte or ShapeKind.Nullable => new byte[1],
            ShapeKind.Short or ShapeKind.Ushort or ShapeKind.Bytes => new byte[2],
            ShapeKind.Long or ShapeKind.Double => new byte[8],
            ShapeKind.Vec3 => new byte[12],
            ShapeKind.Uuid => new byte[16],
            ShapeKind.Quat => Codecs.For<Quaternion>().Encode(Quaternion.Identity),
            ShapeKind.String => Codecs.For<string>().Encode(shape.Names.FirstOrDefault() ?? ""),
            ShapeKind.Record or ShapeKind.Opaque => shape.Parts.SelectMany(ZeroOf).ToArray(),
            _ => new byte[4],
        };
    }
}
