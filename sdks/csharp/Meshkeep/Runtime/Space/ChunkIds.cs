using System;
using System.Buffers.Binary;
using System.Globalization;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;

namespace Meshkeep
{
    /// <summary>The container ids of chunks: packed coordinates in the public world, and a hash in a scope.</summary>
    internal static class ChunkIds
    {
        private const string Prefix = "rt_";
        private const int Bits = 21;
        private const int Limit = 1 << (Bits - 1);

        private static readonly Regex PartId = new("^c/(-?[0-9]{1,10})/(-?[0-9]{1,10})/(-?[0-9]{1,10})$");

        internal static string Of(string scope, ChunkCoord chunk) =>
            scope.Length > 0 ? Scoped(scope, chunk.Part) : Prefix + ((Pack(chunk.X) << (2 * Bits)) | (Pack(chunk.Y) << Bits) | Pack(chunk.Z));

        internal static string Scoped(string scope, string part)
        {
            using var sha = SHA256.Create();
            ulong id = BinaryPrimitives.ReadUInt64BigEndian(sha.ComputeHash(Encoding.UTF8.GetBytes(scope + "/" + part)));
            return Prefix + Math.Max(id, 1);
        }

        internal static ChunkCoord? CoordOf(string scope, string containerId, string part)
        {
            try
            {
                ChunkCoord? named = part.Length == 0 ? Unpack(containerId) : Parse(part);
                return named != null && Of(scope, named) == containerId ? named : null;
            }
            catch (Exception e) when (e is ArgumentException or OverflowException)
            {
                return null;
            }
        }

        private static long Pack(int coordinate) =>
            coordinate is >= -Limit and < Limit
                ? coordinate & ((1L << Bits) - 1)
                : throw new ArgumentException($"the chunk coordinate {coordinate} is outside the public world's {-Limit} to {Limit - 1}");

        private static ChunkCoord? Unpack(string containerId)
        {
            if (!containerId.StartsWith(Prefix, StringComparison.Ordinal) || !long.TryParse(containerId.AsSpan(Prefix.Length), out long id)) return null;
            int Field(int index) => (int)((id << (64 - (Bits * (index + 1)))) >> (64 - Bits));
            return new ChunkCoord(Field(2), Field(1), Field(0));
        }

        private static ChunkCoord? Parse(string part)
        {
            Match xyz = PartId.Match(part);
            int Axis(int group) => int.Parse(xyz.Groups[group].Value, CultureInfo.InvariantCulture);
            return xyz.Success ? new ChunkCoord(Axis(1), Axis(2), Axis(3)) : null;
        }
    }
}
