using System;
using System.Buffers.Binary;
using System.Text;

namespace Meshkeep
{
    /// <summary>Writes values little-endian, as <see cref="StateReader"/> reads them. Nothing is ever cut short to fit.</summary>
    public sealed class StateWriter
    {
        /// <summary>Throws on half a surrogate pair, which the default would turn into another character.</summary>
        internal static readonly UTF8Encoding Utf8 = new(false, true);

        // Far above any state limit. It stops a runaway collection before it takes the heap.
        private const int MaxBytes = 64 << 20;

        private byte[] buffer = new byte[256];

        internal int Length { get; set; }

        /// <summary>How many elements of Avro's arrays and maps were written, which a frame limits.</summary>
        internal int Elements { get; set; }

        internal Span<byte> Written => buffer.AsSpan(0, Length);

        internal ReadOnlyMemory<byte> Memory => buffer.AsMemory(0, Length);

        /// <summary>One byte, 0 or 1.</summary>
        public void WriteBoolean(bool value) => WriteSByte(value ? (sbyte)1 : (sbyte)0);

        /// <summary>One byte, as Java's <c>byte</c>.</summary>
        public void WriteSByte(sbyte value)
        {
            int at = Reserve(1);
            buffer[at] = (byte)value;
        }

        /// <summary>Two bytes.</summary>
        public void WriteInt16(short value)
        {
            int at = Reserve(2);
            buffer[at] = (byte)value;
            buffer[at + 1] = (byte)(value >> 8);
        }

        /// <summary>Two bytes.</summary>
        public void WriteUInt16(ushort value) => WriteInt16((short)value);

        /// <summary>Four bytes.</summary>
        public void WriteInt32(int value) => BinaryPrimitives.WriteInt32LittleEndian(Take(4), value);

        /// <summary>Four bytes.</summary>
        public void WriteUInt32(uint value) => WriteInt32((int)value);

        /// <summary>Eight bytes.</summary>
        public void WriteInt64(long value) => BinaryPrimitives.WriteInt64LittleEndian(Take(8), value);

        /// <summary>Four bytes of IEEE 754.</summary>
        public void WriteSingle(float value) => WriteInt32(BitConverter.SingleToInt32Bits(value));

        /// <summary>Eight bytes of IEEE 754.</summary>
        public void WriteDouble(double value) => WriteInt64(BitConverter.DoubleToInt64Bits(value));

        /// <summary>Up to 65,534 bytes of UTF-8, or null.</summary>
        public void WriteString(string? value)
        {
            if (value == null)
            {
                WriteUInt16(0);
                return;
            }

            int length = Utf8.GetByteCount(value);
            if (length >= ushort.MaxValue) throw new StateException($"a string of {length} bytes is over the limit of 65534");
            WriteUInt16((ushort)(length + 1));
            int at = Reserve(length);
            Utf8.GetBytes(value, 0, value.Length, buffer, at);
        }

        /// <summary>Up to 65,535 bytes, with their length.</summary>
        public void WriteBytes(ReadOnlySpan<byte> value)
        {
            if (value.Length > ushort.MaxValue)
                throw new StateException($"{value.Length} bytes are over the limit of 65535; use [Persist(Large = true)]");
            WriteUInt16((ushort)value.Length);
            WriteRaw(value);
        }

        /// <summary>Bytes without a length.</summary>
        public void WriteRaw(ReadOnlySpan<byte> value) => value.CopyTo(Take(value.Length));

        private Span<byte> Take(int bytes)
        {
            int at = Reserve(bytes);
            return buffer.AsSpan(at, bytes);
        }

        private int Reserve(int bytes)
        {
            if (buffer.Length - Length < bytes)
            {
                long needed = (long)Length + bytes;
                if (needed > MaxBytes) throw new StateException($"the state is over {MaxBytes} bytes");
                Array.Resize(ref buffer, (int)Math.Min(MaxBytes, 2 * needed));
            }

            Length += bytes;
            return Length - bytes;
        }
    }
}
