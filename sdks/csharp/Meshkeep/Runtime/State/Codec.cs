using System;
using Meshkeep.Protocol;
using Meshkeep.State;

namespace Meshkeep
{
    /// <summary>Writes and reads the values of one type. <see cref="Codecs"/> makes them.</summary>
    public abstract class Codec
    {
        private protected Codec(Shape shape) => Shape = shape;

        internal Shape Shape { get; }
    }

    /// <inheritdoc cref="Codec"/>
    public abstract class Codec<T> : Codec
    {
        private protected Codec(Shape shape)
            : base(shape)
        {
        }

        /// <summary>Writes a value, or throws a <see cref="StateException"/>.</summary>
        public abstract void Write(StateWriter writer, T value);

        /// <summary>Reads a value, or throws a <see cref="StateException"/>.</summary>
        public abstract T Read(StateReader reader);

        /// <summary>A codec for another type that is stored as this one. Raise the type's version if the functions change their meaning.</summary>
        public Codec<TOther> Map<TOther>(Func<T, TOther> fromStored, Func<TOther, T> toStored) =>
            new PlainCodec<TOther>(Shape, (writer, value) => Write(writer, toStored(value)), reader => fromStored(Read(reader)));

        /// <summary>Writes a member's value, which unlike an element's gets its comparer back from the object that it is loaded into.</summary>
        internal virtual void WriteMember(StateWriter writer, T value) => Write(writer, value);

        /// <summary>What a member that holds <paramref name="present"/> should hold, once <paramref name="loaded"/> is loaded into it.</summary>
        internal virtual T Merge(T present, T loaded, bool inPlace) => loaded;

        internal byte[] Encode(T value)
        {
            var writer = new StateWriter();
            Write(writer, value);
            return writer.Written.ToArray();
        }

        internal T Decode(ReadOnlyMemory<byte> entry)
        {
            var reader = new StateReader(entry);
            T value = Read(reader);
            reader.ExpectEnd();
            return value;
        }
    }
}
