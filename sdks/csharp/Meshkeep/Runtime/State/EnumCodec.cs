using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Meshkeep.Protocol;

namespace Meshkeep.State
{
    /// <summary>Writes a constant's position. The schema has the names, so constants can be added, reordered and renumbered.</summary>
    internal sealed class EnumCodec<T> : Codec<T>
        where T : unmanaged, Enum
    {
        private readonly T[] constants;
        private readonly Dictionary<long, int> positions = new();

        [Preserve]
        public EnumCodec()
            : this(Constants())
        {
        }

        private EnumCodec(FieldInfo[] fields)
            : base(Shapes.Of(ShapeKind.Enum, fields.Select(StoredNames.OfConstant)))
        {
            if (Shape.Names.Distinct().Count() != fields.Length)
                throw new NotSupportedException($"two constants of {typeof(T).Name} have one stored name; give one another with [Persist(\"NAME\")]");
            constants = fields.Select(field => (T)field.GetValue(null)).ToArray();
            // Of several names for one value, any is read and the first is written.
            for (int i = 0; i < constants.Length; i++) positions.TryAdd(Bits.Of(constants[i]), i);
        }

        public override void Write(StateWriter writer, T value) =>
            writer.WriteInt32(positions.TryGetValue(Bits.Of(value), out int position)
                ? position
                : throw new StateException($"{value} is no constant of {typeof(T).Name}"));

        public override T Read(StateReader reader)
        {
            int position = reader.ReadInt32();
            return (uint)position < constants.Length
                ? constants[position]
                : throw new StateException($"{position} is the position of no constant of {typeof(T).Name}");
        }

        internal static FieldInfo[] Constants() =>
            typeof(T).GetFields(BindingFlags.Public | BindingFlags.Static).OrderBy(field => field.MetadataToken).ToArray();
    }

    /// <summary>Writes a <c>[Flags]</c> enum as the names of its flags, as Java writes a set of an enum.</summary>
    internal sealed class FlagsCodec<T> : Codec<T>
        where T : unmanaged, Enum
    {
        private readonly long[] flags;

        [Preserve]
        public FlagsCodec()
            : this(EnumCodec<T>.Constants().Where(field => Bits.IsSingle(Bits.Of((T)field.GetValue(null)))).ToArray())
        {
        }

        private FlagsCodec(FieldInfo[] fields)
            : base(Shapes.Of(ShapeKind.List, Shapes.Of(ShapeKind.Enum, fields.Select(StoredNames.OfConstant)))) =>
            flags = fields.Select(field => Bits.Of((T)field.GetValue(null))).ToArray();

        public override void Write(StateWriter writer, T value)
        {
            long left = Bits.Of(value);
            int count = 0;
            for (long bits = left; bits != 0; bits &= bits - 1) count++;
            writer.WriteInt32(count);
            for (int i = 0; i < flags.Length; i++)
            {
                if ((left & flags[i]) != 0) writer.WriteInt32(i);
                left &= ~flags[i];
            }

            if (left != 0) throw new StateException($"{typeof(T).Name} has no single flags for the bits 0x{left:x}");
        }

        public override T Read(StateReader reader)
        {
            long bits = 0;
            for (int left = reader.ReadCount(); left > 0; left--)
            {
                int position = reader.ReadInt32();
                bits |= (uint)position < flags.Length ? flags[position] : throw new StateException($"{position} is the position of no flag of {typeof(T).Name}");
            }

            return (T)Enum.ToObject(typeof(T), bits);
        }
    }

    internal static class Bits
    {
        /// <summary>An enum's bits, without the box that a cast would make.</summary>
        internal static unsafe long Of<T>(T value)
            where T : unmanaged => sizeof(T) switch
            {
                1 => *(byte*)&value,
                2 => *(ushort*)&value,
                4 => *(uint*)&value,
                _ => *(long*)&value,
            };

        internal static bool IsSingle(long bits) => bits != 0 && (bits & (bits - 1)) == 0;
    }
}
