using System;
using System.Collections.Generic;
using System.Text;

namespace Meshkeep.Protocol
{
    /// <summary>An <c>array&lt;bytes&gt;</c> as it is on the wire: one value for each field of a type. The default has none.</summary>
    internal readonly struct ValueList
    {
        internal ValueList(ReadOnlyMemory<byte> encoded, int count) => (Encoded, Count) = (encoded, count);

        internal int Count { get; }

        internal ReadOnlyMemory<byte> Encoded { get; }

        internal List<ReadOnlyMemory<byte>> Split() =>
            Encoded.IsEmpty ? new() : new StateReader(Encoded).ReadArray(reader => reader.ReadRaw(reader.ReadInt()));

        /// <summary>One that outlives the buffer which this one is in.</summary>
        internal ValueList Copy() => new(Encoded.ToArray(), Count);
    }

    /// <summary>Avro's binary encoding, for the generated classes. Its booleans and floats are those of a state.</summary>
    internal static class Avro
    {
        internal static void WriteLong(this StateWriter writer, long value)
        {
            ulong zigzag = (ulong)((value << 1) ^ (value >> 63));
            for (; zigzag > 0x7F; zigzag >>= 7) writer.WriteSByte((sbyte)(zigzag | 0x80));
            writer.WriteSByte((sbyte)zigzag);
        }

        internal static void WriteInt(this StateWriter writer, int value) => writer.WriteLong(value);

        /// <summary>Begins an array or a map, which a 0 ends.</summary>
        internal static void WriteCount(this StateWriter writer, int count)
        {
            if (count > 0) writer.WriteLong(count);
            writer.Elements += count;
        }

        internal static void WriteText(this StateWriter writer, string value) => writer.WriteBlob(StateWriter.Utf8.GetBytes(value));

        internal static void WriteBlob(this StateWriter writer, ReadOnlySpan<byte> value)
        {
            writer.WriteLong(value.Length);
            writer.WriteRaw(value);
        }

        internal static void WriteValues(this StateWriter writer, ValueList values)
        {
            if (values.Encoded.IsEmpty) writer.WriteLong(0);
            else writer.WriteRaw(values.Encoded.Span);
            writer.Elements += values.Count;
        }

        internal static long ReadLong(this StateReader reader)
        {
            ulong zigzag = 0;
            for (int shift = 0; shift < 64; shift += 7)
            {
                sbyte next = reader.ReadSByte();
                zigzag |= (ulong)(next & 0x7FL) << shift;
                if (next >= 0) return (long)(zigzag >> 1) ^ -(long)(zigzag & 1);
            }

            throw new StateException("a number is over 64 bits long");
        }

        internal static int ReadInt(this StateReader reader) => checked((int)reader.ReadLong());

        internal static int ReadSymbol(this StateReader reader, int symbols) =>
            reader.ReadInt() is var symbol && (uint)symbol < symbols ? symbol : throw NoBranch(symbol);

        internal static string ReadText(this StateReader reader) => Encoding.UTF8.GetString(reader.ReadRaw(reader.ReadInt()).Span);

        internal static byte[] ReadBlob(this StateReader reader) => reader.ReadRaw(reader.ReadInt()).ToArray();

        internal static ValueList ReadValues(this StateReader reader)
        {
            ReadOnlyMemory<byte> start = reader.Rest;
            int count = reader.ReadArray(value => value.ReadRaw(value.ReadInt())).Count;
            return new ValueList(start.Slice(0, start.Length - reader.Remaining), count).Copy();
        }

        internal static List<T> ReadArray<T>(this StateReader reader, Func<StateReader, T> read)
        {
            var items = new List<T>();
            for (int left = ReadBlock(reader); left > 0; left = left > 1 ? left - 1 : ReadBlock(reader)) items.Add(read(reader));
            return items;
        }

        internal static Dictionary<string, T> ReadMap<T>(this StateReader reader, Func<StateReader, T> read) =>
            new(reader.ReadArray(entry => KeyValuePair.Create(entry.ReadText(), read(entry))));

        internal static StateException NoBranch(object? branch) => new($"{branch} is no branch of its union or enum");

        /// <summary>The number of items in the next block. A negative one is followed by the block's size.</summary>
        private static int ReadBlock(StateReader reader)
        {
            int count = reader.ReadInt();
            if (count < 0) reader.ReadLong();
            return Math.Abs(count);
        }
    }
}
