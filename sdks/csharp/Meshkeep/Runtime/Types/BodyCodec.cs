using System;
using System.Reflection;
using Meshkeep.Protocol;
using Meshkeep.State;

namespace Meshkeep.Types
{
    /// <summary>A message's body or answer as a state: one field for each component, or the field <c>value</c> for anything else.</summary>
    internal sealed class BodyCodec
    {
        private readonly string name;
        private readonly Type type;
        private readonly Func<object> create;
        private readonly FieldInfo? wrapped;

        internal BodyCodec(string name, Type type)
        {
            (this.name, this.type) = (name, type);
            Type owner = DeclaredCodecs.IsRecord(type) ? type : typeof(Wrapper<>).MakeGenericType(type);
            wrapped = owner == type ? null : owner.GetField(nameof(Wrapper<int>.Value));
            create = Declarations.FactoryOf(owner);
            foreach (Member member in new DeclaredCodecs().ComponentsOf(owner)) Fields.Add(member);
        }

        internal FieldSet Fields { get; } = new();

        internal ValueList Encode(object? body)
        {
            if (body == null || (wrapped == null && body.GetType() != type))
                throw new ArgumentException($"a {name} must be a {type.Name}, and is {body?.GetType().Name ?? "null"}");
            object owner = wrapped == null ? body : create();
            wrapped?.SetValue(owner, body);
            ValueList values = Fields.Encode(owner);
            Limits.AtMost(values.Encoded.Length + Fields.Overhead, Limits.MaxBodyBytes, "bytes of a " + name);
            return values.Copy();
        }

        internal object Decode(ValueList values)
        {
            object owner = create();
            Fields.Load(owner, values.Split());
            return wrapped == null ? owner : wrapped.GetValue(owner);
        }

        private sealed class Wrapper<T>
            where T : notnull
        {
            [Persist]
            public T Value = default!;
        }
    }
}
