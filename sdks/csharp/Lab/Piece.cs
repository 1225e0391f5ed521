using System;

namespace Meshkeep.Lab
{
    /// <summary>The entity of the Java lab's <c>Piece</c>.</summary>
    internal sealed class Piece
    {
        private const int FillingBytes = 301;
        private static readonly Random Chance = new();

        [Persist("stamp")]
        public long Stamp { get; set; }

        [Persist("item")]
        public long Item { get; set; }

        [Persist("filling")]
        public byte[] Filling { get; set; } = Array.Empty<byte>();

        public LocalPose Pose { get; set; } = LocalPose.Origin;

        /// <summary>Its place in the list of a game that holds it.</summary>
        public int Index { get; set; } = -1;

        public static Piece Carrying(long item)
        {
            var piece = new Piece { Item = item, Filling = new byte[FillingBytes] };
            Chance.NextBytes(piece.Filling);
            return piece;
        }
    }
}
