using System;
using Meshkeep.Protocol;

namespace Meshkeep.State
{
    /// <summary>A class or struct inside a state: its members, in order.</summary>
    internal class RecordCodec<T> : Codec<T>
    {
        private readonly Member[] members;
        private readonly Func<object> create = Declarations.FactoryOf(typeof(T));

        [Preserve]
        public RecordCodec(Shape shape, Member[] members)
            : base(shape) => this.members = members;

        public override void Write(StateWriter writer, T value)
        {
            object owner = value ?? throw StateException.Null();
            if (owner.GetType() != typeof(T))
                throw new StateException($"a {owner.GetType().Name} would come back as a {typeof(T).Name}; give the field a codec that tells them apart");
            WriteMembers(writer, owner);
        }

        public override T Read(StateReader reader)
        {
            object owner = create();
            foreach (Member member in members) member.Set(owner, member.Read(reader));
            return (T)owner;
        }

        private protected void WriteMembers(StateWriter writer, object owner)
        {
            foreach (Member member in members)
            {
                try
                {
                    member.Write(writer, owner);
                }
                catch (StateException e)
                {
                    throw StateException.At("component " + member.Name, e);
                }
            }
        }
    }

    /// <summary>A struct without references, which is written without a new box.</summary>
    internal sealed class UnmanagedCodec<T> : RecordCodec<T>
        where T : unmanaged
    {
        [ThreadStatic]
        private static object? box;

        [Preserve]
        public UnmanagedCodec(Shape shape, Member[] members)
            : base(shape, members)
        {
        }

        public override void Write(StateWriter writer, T value)
        {
            Getters.Refill(box ??= default(T), value);
            WriteMembers(writer, box);
        }
    }
}
