using Meshkeep.Protocol;

namespace Meshkeep.State
{
    internal sealed class NullableValueCodec<T> : Codec<T?>
        where T : struct
    {
        private readonly Codec<T> present;

        [Preserve]
        public NullableValueCodec(Codec<T> present)
            : base(Shapes.Of(ShapeKind.Nullable, present.Shape)) => this.present = present;

        public override void Write(StateWriter writer, T? value)
        {
            writer.WriteBoolean(value.HasValue);
            if (value.HasValue) present.Write(writer, value.Value);
        }

        public override T? Read(StateReader reader) => reader.ReadBoolean() ? present.Read(reader) : null;
    }

    internal sealed class NullableReferenceCodec<T> : Codec<T?>
        where T : class
    {
        private readonly Codec<T> present;

        [Preserve]
        public NullableReferenceCodec(Codec<T> present)
            : base(Shapes.Of(ShapeKind.Nullable, present.Shape)) => this.present = present;

        public override void Write(StateWriter writer, T? value)
        {
            writer.WriteBoolean(value != null);
            if (value != null) present.Write(writer, value);
        }

        public override T? Read(StateReader reader) => reader.ReadBoolean() ? present.Read(reader) : null;

        internal override void WriteMember(StateWriter writer, T? value)
        {
            writer.WriteBoolean(value != null);
            if (value != null) present.WriteMember(writer, value);
        }

        internal override T? Merge(T? held, T? loaded, bool inPlace) => held == null || loaded == null ? loaded : present.Merge(held, loaded, inPlace);
    }
}
