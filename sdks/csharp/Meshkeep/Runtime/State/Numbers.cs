using System;
using Meshkeep.Protocol;

namespace Meshkeep.State
{
    /// <summary>Conversions between the kinds of number. None rounds or wraps.</summary>
    internal static class Numbers
    {
        private const double TwoToThe63 = 9223372036854775808.0;

        internal static bool IsNumber(ShapeKind kind) => kind is >= ShapeKind.Byte and <= ShapeKind.Double;

        internal static void Convert(ShapeKind from, ShapeKind to, StateReader reader, StateWriter writer)
        {
            (long? whole, double? real) = Read(from, reader);
            switch (to)
            {
                case ShapeKind.Byte when whole is >= sbyte.MinValue and <= sbyte.MaxValue:
                    writer.WriteSByte((sbyte)whole);
                    break;
                case ShapeKind.Short when whole is >= short.MinValue and <= short.MaxValue:
                case ShapeKind.Ushort when whole is >= 0 and <= ushort.MaxValue:
                    writer.WriteInt16((short)whole);
                    break;
                case ShapeKind.Int when whole is >= int.MinValue and <= int.MaxValue:
                case ShapeKind.Uint when whole is >= 0 and <= uint.MaxValue:
                    writer.WriteInt32((int)whole);
                    break;
                case ShapeKind.Long when whole.HasValue:
                    writer.WriteInt64(whole.Value);
                    break;
                case ShapeKind.Float when real is double value && value.Equals((float)value):
                    writer.WriteSingle((float)value);
                    break;
                case ShapeKind.Double when real.HasValue:
                    writer.WriteDouble(real.Value);
                    break;
                default:
                    throw new StateException(FormattableString.Invariant(
                        $"it was saved as {Shapes.NameOf(from)}, and this build has {Shapes.NameOf(to)}, which cannot hold {(object?)whole ?? real} exactly"));
            }
        }

        /// <summary>The value in each of the two forms that hold it exactly.</summary>
        private static (long? Whole, double? Real) Read(ShapeKind kind, StateReader reader)
        {
            if (kind is ShapeKind.Float or ShapeKind.Double)
            {
                double real = kind == ShapeKind.Float ? reader.ReadSingle() : reader.ReadDouble();
                return (WholeOf(real), real);
            }

            long whole = kind switch
            {
                ShapeKind.Byte => reader.ReadSByte(),
                ShapeKind.Short => reader.ReadInt16(),
                ShapeKind.Ushort => reader.ReadUInt16(),
                ShapeKind.Int => reader.ReadInt32(),
                ShapeKind.Uint => reader.ReadUInt32(),
                _ => reader.ReadInt64(),
            };
            return (whole, WholeOf(whole) == whole ? whole : null);
        }

        private static long? WholeOf(double real) => real is >= -TwoToThe63 and < TwoToThe63 && Math.Floor(real) == real ? (long)real : null;
    }
}
