using System;
using System.Buffers.Binary;
using System.Text;

namespace Meshkeep
{
    /// <summary>Reads one entry. Reading past its end throws a <see cref="StateException"/>, and never reaches the next entry.</summary>
    public sealed class StateReader
    {
        private ReadOnlyMemory<byte> rest;

        internal StateReader(ReadOnlyMemory<byte> bytes) => rest = bytes;

        /// <summary>The bytes that are left.</summary>
        public int Remaining => rest.Length;

        internal ReadOnlyMemory<byte> Rest => rest;

        /// <summary>See <see cref="StateWriter.WriteBoolean"/>.</summary>
        public bool ReadBoolean() => ReadSByte() != 0;

        /// <summary>See <see cref="StateWriter.WriteSByte"/>.</summary>
        public sbyte ReadSByte() => (sbyte)ReadRaw(1).Span[0];

        /// <summary>See <see cref="StateWriter.WriteInt16"/>.</summary>
        public short ReadInt16() => BinaryPrimitives.ReadInt16LittleEndian(ReadRaw(2).Span);

        /// <summary>See <see cref="StateWriter.WriteUInt16"/>.</summary>
        public ushort ReadUInt16() => (ushort)ReadInt16();

        /// <summary>See <see cref="StateWriter.WriteInt32"/>.</summary>
        public int ReadInt32() => BinaryPrimitives.ReadInt32LittleEndian(ReadRaw(4).Span);

        /// <summary>See <see cref="StateWriter.WriteUInt32"/>.</summary>
        public uint ReadUInt32() => (uint)ReadInt32();

        /// <summary>See <see cref="StateWriter.WriteInt64"/>.</summary>
        public long ReadInt64() => BinaryPrimitives.ReadInt64LittleEndian(ReadRaw(8).Span);

        /// <summary>See <see cref="StateWriter.WriteSingle"/>.</summary>
        public float ReadSingle() => BitConverter.Int32BitsToSingle(ReadInt32());

        /// <summary>See <see cref="StateWriter.WriteDouble"/>.</summary>
        public double ReadDouble() => BitConverter.Int64BitsToDouble(ReadInt64());

        /// <summary>See <see cref="StateWriter.WriteString"/>.</summary>
        public string? ReadString()
        {
            int lengthPlusOne = ReadUInt16();
            return lengthPlusOne == 0 ? null : Encoding.UTF8.GetString(ReadRaw(lengthPlusOne - 1).Span);
        }

        /// <summary>See <see cref="StateWriter.WriteBytes"/>.</summary>
        public byte[] ReadBytes() => ReadRaw(ReadUInt16()).ToArray();

        /// <summary>See <see cref="StateWriter.WriteRaw"/>.</summary>
        public ReadOnlyMemory<byte> ReadRaw(int length)
        {
            ReadOnlyMemory<byte> taken = rest.Slice(0, Need(length));
            rest = rest.Slice(length);
            return taken;
        }

        /// <summary>The size of a collection whose elements take a byte or more.</summary>
        internal int ReadCount() => Need(ReadInt32());

        /// <summary>Unread bytes mean another layout than the expected one, and the next save would drop them.</summary>
        internal void ExpectEnd()
        {
            if (Remaining > 0) throw new StateException($"{Remaining} bytes are left unread");
        }

        private int Need(int bytes) =>
            bytes >= 0 && bytes <= Remaining ? bytes : throw new StateException($"{bytes} bytes are needed, and {Remaining} are left");
    }
}
