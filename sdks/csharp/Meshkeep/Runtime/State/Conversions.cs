using System;
using System.Linq;
using Meshkeep.Protocol;

namespace Meshkeep.State
{
    /// <summary>
    /// Rewrites a value in another shape, exactly or not at all. The sidecar does this for whatever a type declares; this is for the
    /// values that an upgrade or a reader names by hand. Constants and components are matched by name, at any depth.
    /// </summary>
    internal static class Conversions
    {
        internal static T Read<T>(Shape stored, ReadOnlyMemory<byte> bytes, Codec<T> codec)
        {
            // Nothing can be compared with a layout of the game's own, so the caller's word counts.
            if (IsOpaque(stored) || IsOpaque(codec.Shape) || (stored.Kind, codec.Shape.Kind) == (ShapeKind.Enum, ShapeKind.Int)) return codec.Decode(bytes);
            var reader = new StateReader(bytes);
            byte[] converted = Convert(stored, codec.Shape, reader);
            reader.ExpectEnd();
            return codec.Decode(converted);
        }

        private static byte[] Convert(Shape from, Shape to, StateReader reader)
        {
            var writer = new StateWriter();
            Convert(from, to, reader, writer);
            return writer.Written.ToArray();
        }

        private static void Convert(Shape from, Shape to, StateReader reader, StateWriter writer)
        {
            if (from.Kind == ShapeKind.Nullable || to.Kind == ShapeKind.Nullable) ConvertNullable(from, to, reader, writer);
            else if (Numbers.IsNumber(from.Kind) && Numbers.IsNumber(to.Kind)) Numbers.Convert(from.Kind, to.Kind, reader, writer);
            else if (IsText(from) && IsText(to)) ConvertText(from, to, reader, writer);
            else if (IsBytes(from) && IsBytes(to)) BytesOf(to).Write(writer, BytesOf(from).Read(reader));
            else if (from.Kind != to.Kind) throw new StateException($"it was saved as {Shapes.NameOf(from.Kind)}, and this build has {Shapes.NameOf(to.Kind)}");
            else if (from.Kind == ShapeKind.Record) ConvertRecord(from, to, reader, writer);
            else if (from.Kind is ShapeKind.List or ShapeKind.Map) ConvertElements(from, to, reader, writer);
            else writer.WriteRaw(reader.ReadRaw(Shapes.ZeroOf(from).Length).Span);
        }

        private static void ConvertNullable(Shape from, Shape to, StateReader reader, StateWriter writer)
        {
            (bool wasFlagged, bool isFlagged) = (from.Kind == ShapeKind.Nullable, to.Kind == ShapeKind.Nullable);
            // A string has a null of its own.
            bool isNullString = IsFreeText(from) && new StateReader(reader.Rest).ReadUInt16() == 0;
            if (isNullString) reader.ReadUInt16();
            bool isPresent = wasFlagged ? reader.ReadBoolean() : !isNullString;
            if (isFlagged) writer.WriteBoolean(isPresent);
            if (isPresent) Convert(wasFlagged ? from.Parts[0] : from, isFlagged ? to.Parts[0] : to, reader, writer);
            else if (IsFreeText(to)) writer.WriteString(null);
            else if (!isFlagged) throw new StateException("it is absent, which this build does not allow");
        }

        private static void ConvertText(Shape from, Shape to, StateReader reader, StateWriter writer)
        {
            string? text = from.Kind == ShapeKind.String
                ? reader.ReadString()
                : from.Names.ElementAtOrDefault(reader.ReadInt32()) ?? throw new StateException("it is the position of no constant");
            int position = to.Names.IndexOf(text!);
            if (position < 0 && !IsFreeText(to)) throw new StateException($"{text ?? "null"} is none of [{string.Join(", ", to.Names.Take(40))}]");
            if (to.Kind == ShapeKind.String) writer.WriteString(text);
            else writer.WriteInt32(position);
        }

        private static void ConvertElements(Shape from, Shape to, StateReader reader, StateWriter writer)
        {
            int count = reader.ReadCount();
            writer.WriteInt32(count);
            for (int i = 0; i < count; i++)
            {
                for (int part = 0; part < from.Parts.Count; part++) Convert(from.Parts[part], to.Parts[part], reader, writer);
            }
        }

        /// <summary>A new component starts as zero or empty. One that is gone can be left out only while it still is.</summary>
        private static void ConvertRecord(Shape from, Shape to, StateReader reader, StateWriter writer)
        {
            var values = new byte[]?[to.Parts.Count];
            foreach ((string name, Shape part) in from.Names.Zip(from.Parts, (name, part) => (name, part)))
            {
                try
                {
                    int at = to.Names.IndexOf(name);
                    if (at >= 0) values[at] = Convert(part, to.Parts[at], reader);
                    else if (!Convert(part, part, reader).SequenceEqual(Shapes.ZeroOf(part))) throw new StateException("this build lacks it, and its value would be lost");
                }
                catch (StateException e)
                {
                    throw StateException.At("component " + name, e);
                }
            }

            for (int i = 0; i < values.Length; i++) writer.WriteRaw(values[i] ?? Shapes.ZeroOf(to.Parts[i]));
        }

        private static bool IsOpaque(Shape shape) => shape.Kind == ShapeKind.Opaque || shape.Parts.Any(IsOpaque);

        private static bool IsText(Shape shape) => shape.Kind is ShapeKind.String or ShapeKind.Enum;

        private static bool IsFreeText(Shape shape) => shape.Kind == ShapeKind.String && shape.Names.Count == 0;

        private static bool IsBytes(Shape shape) => shape.Kind is ShapeKind.Bytes or ShapeKind.LargeBytes;

        private static Codec<byte[]> BytesOf(Shape shape) => shape.Kind == ShapeKind.Bytes ? Codecs.For<byte[]>() : Codecs.LargeBytes;
    }
}
