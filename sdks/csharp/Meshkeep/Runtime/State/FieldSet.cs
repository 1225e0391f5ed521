using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Meshkeep.Protocol;

namespace Meshkeep.State
{
    /// <summary>The members that make one state, in the order in which the sidecar knows them.</summary>
    internal sealed class FieldSet
    {
        [ThreadStatic]
        private static StateWriter? valueBuffer;

        [ThreadStatic]
        private static StateWriter? listBuffer;

        private readonly List<Member> members = new();

        internal List<Field> Fields { get; } = new();

        /// <summary>About what the stored form adds to the values: a header, a stamp and the names.</summary>
        internal int Overhead { get; private set; } = 19;

        internal void Add(Member member, bool isDerived = false)
        {
            if (members.Any(other => other.Name == member.Name))
                throw new ArgumentException($"two fields are stored as {member.Name}; name one with [Persist(\"name\")]");
            members.Add(member);
            Fields.Add(new Field { Name = member.Name, Shape = member.Shape, Derived = isDerived });
            Overhead += 3 + Encoding.UTF8.GetByteCount(member.Name);
        }

        /// <summary>An object's values, in a buffer that this thread's next call uses again.</summary>
        internal ValueList Encode(object owner)
        {
            StateWriter list = listBuffer ??= new StateWriter();
            list.Length = 0;
            list.WriteCount(members.Count);
            foreach (Member member in members) list.WriteBlob(Encode(member, owner));
            list.WriteInt(0);
            return new ValueList(list.Memory, members.Count);
        }

        /// <summary>Gives an object values. One of no bytes leaves its field as it is.</summary>
        internal void Load(object owner, IReadOnlyList<ReadOnlyMemory<byte>> values)
        {
            int at = 0;
            try
            {
                // Everything is decoded first, so that a bad value leaves an object of the game's own as it was.
                object?[] decoded = new object?[values.Count];
                for (at = 0; at < values.Count; at++)
                {
                    if (values[at].IsEmpty) continue;
                    var reader = new StateReader(values[at]);
                    decoded[at] = members[at].Read(reader);
                    reader.ExpectEnd();
                }

                for (at = 0; at < values.Count; at++)
                {
                    if (!values[at].IsEmpty) members[at].Set(owner, decoded[at]);
                }
            }
            catch (Exception e)
            {
                throw StateException.At("field " + members[at].Name, e);
            }
        }

        /// <summary>Gives an object the values that it had. Fields that still have them are not touched.</summary>
        internal void PutBack(object owner, ValueList before)
        {
            List<ReadOnlyMemory<byte>> values = before.Split();
            for (int i = 0; i < values.Count; i++)
            {
                if (Has(members[i], owner, values[i].Span)) values[i] = default;
                else if (values[i].IsEmpty) throw new StateException($"field {members[i].Name}: it had no bytes from which it could be put back");
            }

            Load(owner, values);
        }

        private static bool Has(Member member, object owner, ReadOnlySpan<byte> value)
        {
            try
            {
                return value.SequenceEqual(Encode(member, owner));
            }
            catch (StateException)
            {
                return false;
            }
        }

        private static Span<byte> Encode(Member member, object owner)
        {
            StateWriter value = valueBuffer ??= new StateWriter();
            value.Length = 0;
            try
            {
                member.Write(value, owner);
            }
            catch (Exception e)
            {
                throw StateException.At("field " + member.Name, e);
            }

            return value.Written;
        }
    }

    /// <summary>State in a layout of the game's own.</summary>
    internal sealed class CustomMember : Member
    {
        private readonly Action<object, StateWriter> write;
        private readonly Action<object, StateReader> read;

        internal CustomMember(string name, Action<object, StateWriter> write, Action<object, StateReader> read)
            : base(name, Shapes.Of(ShapeKind.Opaque)) => (this.write, this.read) = (write, read);

        internal override void Write(StateWriter writer, object owner) => write(owner, writer);

        internal override object Read(StateReader reader) => new StateReader(reader.ReadRaw(reader.Remaining));

        internal override void Set(object owner, object? value)
        {
            var reader = (StateReader)value!;
            read(owner, reader);
            reader.ExpectEnd();
        }
    }
}
