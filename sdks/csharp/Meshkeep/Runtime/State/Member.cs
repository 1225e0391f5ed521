using System;
using System.Reflection;
using Meshkeep.Protocol;

namespace Meshkeep.State
{
    /// <summary>A saved value of an object, with the means to get and set it.</summary>
    internal abstract class Member
    {
        private protected Member(string name, Shape shape) =>
            (Name, Shape) = (Limits.Key(name, "field name"), shape);

        internal string Name { get; }

        internal Shape Shape { get; }

        internal abstract void Write(StateWriter writer, object owner);

        /// <summary>Decodes a value for <see cref="Set"/>. The two are apart so that a bad entry leaves an object as it was.</summary>
        internal abstract object? Read(StateReader reader);

        internal abstract void Set(object owner, object? value);
    }

    internal sealed class Member<T> : Member
    {
        private readonly Codec<T> codec;
        private readonly Func<object, T> get;
        private readonly Action<object, T> set;
        private readonly bool isReadOnly;

        internal Member(string name, Codec<T> codec, Func<object, T> get, Action<object, T> set)
            : base(name, codec.Shape) => (this.codec, this.get, this.set) = (codec, get, set);

        [Preserve]
        public Member(string name, Codec<T> codec, Type owner, MemberInfo member)
            : base(name, codec.Shape)
        {
            this.codec = codec;
            if (member is FieldInfo field)
            {
                get = Getters.Of<T>(owner, field);
                set = (target, value) => field.SetValue(target, value);
                isReadOnly = field.IsInitOnly;
            }
            else
            {
                var property = (PropertyInfo)member;
                get = Getters.Of<T>(property);
                set = (target, value) => property.SetValue(target, value);
            }
        }

        internal override void Write(StateWriter writer, object owner) => codec.WriteMember(writer, get(owner));

        internal override object? Read(StateReader reader) => codec.Read(reader);

        // A read-only collection is refilled, since the game may have handed it out.
        internal override void Set(object owner, object? value) =>
            set(owner, Shape.Kind is ShapeKind.List or ShapeKind.Map or ShapeKind.Nullable
                ? codec.Merge(get(owner), (T)value!, isReadOnly)
                : (T)value!);
    }
}
