using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.Numerics;
using Meshkeep.Protocol;

namespace Meshkeep.State
{
    internal sealed class PlainCodec<T> : Codec<T>
    {
        private readonly Action<StateWriter, T> write;
        private readonly Func<StateReader, T> read;

        internal PlainCodec(Shape shape, Action<StateWriter, T> write, Func<StateReader, T> read)
            : base(shape) => (this.write, this.read) = (write, read);

        public override void Write(StateWriter writer, T value) => write(writer, value);

        public override T Read(StateReader reader) => read(reader);
    }

    /// <summary>The codecs of types without parts, each with the bytes of its counterpart in Java.</summary>
    internal static class SimpleCodecs
    {
        private const long NanosPerTick = 100;

        internal static readonly Codec<byte[]> LargeBytes = Plain(ShapeKind.LargeBytes, WriteLarge, r => r.ReadRaw(r.ReadInt32()).ToArray());

        private static readonly Codec<ushort> UInt16 = Plain(ShapeKind.Ushort, (w, v) => w.WriteUInt16(v), r => r.ReadUInt16());
        private static readonly Codec<int> Int32 = Plain(ShapeKind.Int, (w, v) => w.WriteInt32(v), r => r.ReadInt32());
        private static readonly Codec<long> Int64 = Plain(ShapeKind.Long, (w, v) => w.WriteInt64(v), r => r.ReadInt64());

        private static readonly Codec<DateTimeOffset> Instant = new PlainCodec<DateTimeOffset>(
            Shapes.Of(ShapeKind.Record, new[] { "seconds", "nanos" }, Int64.Shape, Int32.Shape), WriteInstant, ReadInstant);

        private static readonly Dictionary<Type, Codec> ByType = new()
        {
            [typeof(bool)] = Plain(ShapeKind.Boolean, (w, v) => w.WriteBoolean(v), r => r.ReadBoolean()),
            [typeof(sbyte)] = Plain(ShapeKind.Byte, (w, v) => w.WriteSByte(v), r => r.ReadSByte()),
            // The stored BYTE has a sign, so tools and a wider field would read 200 as -56.
            [typeof(byte)] = UInt16.Map(v => v <= byte.MaxValue ? (byte)v : throw new StateException($"a byte cannot hold {v}"), v => v),
            [typeof(short)] = Plain(ShapeKind.Short, (w, v) => w.WriteInt16(v), r => r.ReadInt16()),
            [typeof(ushort)] = UInt16,
            [typeof(char)] = UInt16.Map(v => (char)v, v => v),
            [typeof(int)] = Int32,
            [typeof(uint)] = Plain(ShapeKind.Uint, (w, v) => w.WriteUInt32(v), r => r.ReadUInt32()),
            [typeof(long)] = Int64,
            [typeof(ulong)] = Int64.Map(
                v => v >= 0 ? (ulong)v : throw new StateException($"a ulong cannot hold {v}"),
                v => v <= long.MaxValue ? (long)v : throw new StateException($"{v} is over the largest stored number; keep all 64 bits in a long")),
            [typeof(float)] = Plain(ShapeKind.Float, (w, v) => w.WriteSingle(v), r => r.ReadSingle()),
            [typeof(double)] = Plain(ShapeKind.Double, (w, v) => w.WriteDouble(v), r => r.ReadDouble()),
            [typeof(string)] = Plain(ShapeKind.String, (w, v) => w.WriteString(v), r => r.ReadString()),
            [typeof(byte[])] = Plain(ShapeKind.Bytes, (w, v) => w.WriteBytes(NotNull(v)), r => r.ReadBytes()),
            [typeof(Guid)] = Plain(ShapeKind.Uuid, WriteGuid, ReadGuid),
            [typeof(Vector3)] = Plain(ShapeKind.Vec3, WriteVector, ReadVector),
            [typeof(Quaternion)] = Plain(ShapeKind.Quat, WriteQuaternion, r => new Quaternion(ReadVector(r), r.ReadSingle())),
            [typeof(DateTimeOffset)] = Instant,
            [typeof(DateTime)] = Instant.Map(
                v => v.UtcDateTime,
                v => v.Kind != DateTimeKind.Local
                    ? new DateTimeOffset(v.Ticks, TimeSpan.Zero)
                    : throw new StateException("a local time means another moment on another machine; use DateTime.UtcNow")),
            [typeof(TimeSpan)] = new PlainCodec<TimeSpan>(
                Shapes.Of(ShapeKind.Long, new[] { "nanoseconds" }),
                (w, v) => w.WriteInt64(checked(v.Ticks * NanosPerTick)),
                r => new TimeSpan(TicksOf(r.ReadInt64()))),
        };

        internal static Codec? Find(Type type) => ByType.GetValueOrDefault(type);

        private static PlainCodec<T> Plain<T>(ShapeKind kind, Action<StateWriter, T> write, Func<StateReader, T> read) =>
            new(Shapes.Of(kind), write, read);

        private static byte[] NotNull(byte[]? bytes) => bytes ?? throw StateException.Null();

        private static void WriteLarge(StateWriter writer, byte[] bytes)
        {
            writer.WriteInt32(NotNull(bytes).Length);
            writer.WriteRaw(bytes);
        }

        private static void WriteVector(StateWriter writer, Vector3 vector)
        {
            writer.WriteSingle(vector.X);
            writer.WriteSingle(vector.Y);
            writer.WriteSingle(vector.Z);
        }

        private static Vector3 ReadVector(StateReader reader) => new(reader.ReadSingle(), reader.ReadSingle(), reader.ReadSingle());

        private static void WriteQuaternion(StateWriter writer, Quaternion turn)
        {
            WriteVector(writer, new Vector3(turn.X, turn.Y, turn.Z));
            writer.WriteSingle(turn.W);
        }

        /// <summary>In the order that gives the UUID the same text in Java.</summary>
        private static void WriteGuid(StateWriter writer, Guid id)
        {
            Span<byte> bytes = stackalloc byte[16];
            id.TryWriteBytes(bytes);
            writer.WriteRaw(bytes.Slice(6, 2));
            writer.WriteRaw(bytes.Slice(4, 2));
            writer.WriteRaw(bytes.Slice(0, 4));
            writer.WriteInt64(BinaryPrimitives.ReadInt64BigEndian(bytes.Slice(8)));
        }

        private static Guid ReadGuid(StateReader reader)
        {
            (short third, short second, int first) = (reader.ReadInt16(), reader.ReadInt16(), reader.ReadInt32());
            byte[] low = new byte[8];
            BinaryPrimitives.WriteInt64BigEndian(low, reader.ReadInt64());
            return new Guid(first, second, third, low);
        }

        private static void WriteInstant(StateWriter writer, DateTimeOffset time)
        {
            writer.WriteInt64(time.ToUnixTimeSeconds());
            writer.WriteInt32((int)(time.UtcTicks % TimeSpan.TicksPerSecond * NanosPerTick));
        }

        private static DateTimeOffset ReadInstant(StateReader reader) =>
            DateTimeOffset.FromUnixTimeSeconds(reader.ReadInt64()).AddTicks(TicksOf(reader.ReadInt32()));

        private static long TicksOf(long nanos) =>
            nanos % NanosPerTick == 0 ? nanos / NanosPerTick : throw new StateException($".NET counts time in steps of 100 ns, and cannot hold {nanos} ns exactly");
    }
}
