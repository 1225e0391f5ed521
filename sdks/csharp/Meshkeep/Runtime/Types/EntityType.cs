using System;
using Meshkeep.Protocol;
using Meshkeep.Types;

namespace Meshkeep
{
    /// <summary>
    /// Says what is saved of one of the game's classes, and when it comes back. Members with <see cref="PersistAttribute"/> are
    /// saved, and the methods of <see cref="EntityType{T}"/> declare the rest.
    /// </summary>
    public abstract class EntityType
    {
        private protected EntityType(TypeDefinition definition) => Definition = definition;

        /// <summary>The name by which every build and language knows it.</summary>
        public string Name => Definition.Name;

        internal TypeDefinition Definition { get; }

        /// <summary>Entities that come back with their container or carrier.</summary>
        public static EntityType<T> InWorld<T>(string name)
            where T : class, new() => InWorld(name, () => new T());

        /// <inheritdoc cref="InWorld{T}(string)"/>
        public static EntityType<T> InWorld<T>(string name, Func<T> factory)
            where T : class => new(name, Lifetime.InWorld, factory);

        /// <summary>Entities that a client owns, which come back only when they are claimed.</summary>
        public static EntityType<T> ByKey<T>(string name)
            where T : class, new() => ByKey(name, () => new T());

        /// <inheritdoc cref="ByKey{T}(string)"/>
        public static EntityType<T> ByKey<T>(string name, Func<T> factory)
            where T : class => new(name, Lifetime.ByKey, factory);

        /// <summary>Entities in no place, such as a guild's bank. A message loads one on some worker, or has it made. It is released when idle.</summary>
        public static EntityType<T> OnDemand<T>(string name)
            where T : class, new() => OnDemand(name, () => new T());

        /// <inheritdoc cref="OnDemand{T}(string)"/>
        public static EntityType<T> OnDemand<T>(string name, Func<T> factory)
            where T : class => new(name, Lifetime.OnDemand, factory);

        /// <summary>Transient entities, which travel through handovers and are never stored.</summary>
        public static EntityType<T> Ephemeral<T>(string name)
            where T : class, new() => Ephemeral(name, () => new T());

        /// <inheritdoc cref="Ephemeral{T}(string)"/>
        public static EntityType<T> Ephemeral<T>(string name, Func<T> factory)
            where T : class => new(name, Lifetime.Ephemeral, factory);

        /// <summary>Objects that a scene brings along, which get their state from <see cref="Worker.BindAsync"/>.</summary>
        public static EntityType<T> Scene<T>(string name)
            where T : class => new(name, Lifetime.Scene, null);

        /// <summary>The key that is this type's name, a colon and the given name.</summary>
        public EntityKey Key(string name) => new(this, Name + ":" + name);

        /// <inheritdoc/>
        public override string ToString() => Name;
    }

    /// <summary>A key with its entity's type. It converts to a string.</summary>
    /// <param name="Type">The type.</param>
    /// <param name="Key">The whole key.</param>
    public sealed record EntityKey(EntityType Type, string Key)
    {
        /// <summary>The whole key.</summary>
        public static implicit operator string(EntityKey key) => key.Key;

        /// <inheritdoc/>
        public override string ToString() => Key;
    }
}
