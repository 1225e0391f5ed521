using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Meshkeep.Protocol;
using Meshkeep.State;

namespace Meshkeep.Types
{
    /// <summary>Runs the game's handler, and returns its answer if it has one.</summary>
    internal delegate object? Handler(object entity, object body, Handling tx);

    /// <summary>An entity type, as the worker uses it.</summary>
    internal sealed class TypeDefinition
    {
        private readonly Func<object>? factory;
        private readonly int markedMembers;
        private readonly ConcurrentDictionary<Type, bool> coveredSubclasses = new();

        internal TypeDefinition(string name, Lifetime lifetime, Type type, Func<object>? factory)
        {
            Declared = new Protocol.EntityType { Name = Limits.Key(name, "type name"), Lifetime = lifetime, Id = -1 };
            (Class, this.factory) = (type, factory);
            List<Declaration> marked = Declarations.Marked(type);
            markedMembers = marked.Count;
            if (type.IsAbstract && markedMembers > 0) throw new NotSupportedException($"{type.Name} is abstract; give each of its subclasses a type of its own");
            // Java's order, so that the same values make the same state, and a takeover saves nothing.
            foreach (Declaration member in marked.OrderBy(member => member.EntryName, StringComparer.Ordinal))
            {
                PersistAttribute persist = member.Persist!;
                (persist.HandoverOnly ? Travelling : State).Add(new DeclaredCodecs().MemberOf(type, member, member.EntryName), persist.Name == null);
                if (persist.Indexed) Declared.Indexed.Add(member.EntryName);
            }
        }

        internal Protocol.EntityType Declared { get; }

        internal string Name => Declared.Name;

        internal Type Class { get; }

        internal FieldSet State { get; } = new();

        internal FieldSet Travelling { get; } = new();

        internal Evolution Evolution { get; } = new();

        internal Dictionary<MessageType, Handler> Handlers { get; } = new();

        internal Dictionary<MessageType, Handler> ReturnHandlers { get; } = new();

        internal Func<object, LocalPose>? GetPose { get; set; }

        internal Action<object, LocalPose>? SetPose { get; set; }

        internal Func<object, Vector3>? GetVelocity { get; set; }

        internal Action<object, Vector3>? SetVelocity { get; set; }

        internal Func<object, string>? GetName { get; set; }

        internal TimeSpan? PoseEvery { get; set; }

        internal TimeSpan? CheckEvery { get; set; }

        internal double Metres { get; set; } = 0.25;

        internal double Degrees { get; set; } = 5;

        internal bool IsInUse { get; private set; }

        internal void AddHandler(Dictionary<MessageType, Handler> handlers, MessageType message, Handler handler)
        {
            if (!handlers.TryAdd(message, handler)) throw new ArgumentException($"{Name} has two handlers for {message}");
        }

        internal Protocol.EntityType Declare(List<MessageType> messages)
        {
            if (State.Fields.Count == 0 && GetPose == null && Declared.Lifetime != Lifetime.Ephemeral && Declarations.Components(Class).Count > markedMembers)
                throw new ArgumentException($"the type {Name} would save nothing; mark the members of {Class.Name} with [Persist]");
            IsInUse = true;
            Protocol.EntityType declared = Declared.Copy();
            declared.State = Evolution.LayoutOf(Name, State);
            declared.Travelling = Travelling.Fields;
            declared.Handles = Handlers.Keys.Select(message => messages.IndexOf(message)).ToList();
            declared.TakesBack = ReturnHandlers.Keys.Select(message => messages.IndexOf(message)).ToList();
            return declared;
        }

        internal object Create() =>
            Covered(factory?.Invoke() ?? throw new ArgumentException(factory == null ? $"a {Name} is a scene's object, and cannot be made" : $"the factory of {Name} gave null"));

        /// <summary>Refuses an object with marked members that this type would leave out, as one of a subclass may have.</summary>
        internal object Covered(object entity)
        {
            Type type = entity.GetType();
            if (type == Class || coveredSubclasses.ContainsKey(type)) return entity;
            if (!Class.IsInstanceOfType(entity)) throw new ArgumentException($"a {Name} must be a {Class.Name}, and is a {type.Name}");
            var left = Declarations.Marked(type).Skip(markedMembers).Select(member => member.Path).ToList();
            if (left.Count > 0) throw new ArgumentException($"the type {Name} does not save {string.Join(", ", left)}; give {type.Name} a type of its own");
            coveredSubclasses[type] = true;
            return entity;
        }

        internal void SetMotion(object entity, Pose? pose, Vec3? velocity)
        {
            if (pose != null) SetPose?.Invoke(entity, pose.ToLocalPose());
            if (velocity != null) SetVelocity?.Invoke(entity, velocity.ToVector());
        }

        /// <summary>An object's content, in buffers of its own.</summary>
        internal Content ContentOf(object entity, int maxStateBytes) => new()
        {
            Values = ValuesOf(entity, maxStateBytes).Copy(),
            Pose = GetPose == null ? null : new Pose().Set(PoseOf(entity)),
            Velocity = GetVelocity == null ? null : VelocityOf(entity).ToWire(),
            Name = NameOf(entity),
        };

        /// <summary>See <see cref="FieldSet.Encode(object)"/>.</summary>
        internal ValueList ValuesOf(object entity, int maxStateBytes)
        {
            ValueList values = State.Encode(entity);
            Limits.AtMost(values.Encoded.Length + State.Overhead, maxStateBytes, "bytes of state");
            return values;
        }

        internal LocalPose PoseOf(object entity) => GetPose == null ? LocalPose.Origin : Limits.Finite(GetPose(entity));

        internal Vector3 VelocityOf(object entity) => GetVelocity == null ? default : Limits.Finite(GetVelocity(entity), "velocity");

        internal string? NameOf(object entity) => GetName == null ? null : Limits.Text(GetName(entity) ?? "", "display name");
    }
}
