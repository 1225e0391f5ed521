using System;
using System.Linq;
using System.Numerics;
using Meshkeep.Protocol;
using Meshkeep.Types;

namespace Meshkeep
{
    /// <summary>A record, to read without holding its entity. It never changes.</summary>
    public class SavedEntity
    {
        private StoredFields? fields;

        internal SavedEntity(Stored stored, TypeDefinition? type) => (Stored, Type) = (stored, type);

        /// <summary>Its key.</summary>
        public string Key => Stored.Key;

        /// <summary>The name of the type that saved it.</summary>
        public string TypeName => Stored.TypeName;

        /// <summary>Where it is.</summary>
        public Whereabouts Place => Stored.Place.ToPublic();

        /// <summary>Relative to that place.</summary>
        public LocalPose Pose => Stored.Pose.ToLocalPose();

        /// <summary>In metres a second.</summary>
        public Vector3 Velocity => Stored.Velocity.ToVector();

        /// <summary>Its fields by name, which needs no class.</summary>
        public StoredFields Fields => fields ??= new StoredFields(Stored.Values is not ValueList values
            ? Stored.Entries
            : Type!.State.Fields.Zip(values.Split(), (field, value) => new Entry { Name = field.Name, Shape = field.Shape, Value = value.ToArray() })
                .Where(entry => entry.Value.Length > 0)
                .ToList());

        private protected Stored Stored { get; }

        private protected TypeDefinition? Type { get; }
    }

    /// <summary>One version of a watched entity.</summary>
    public sealed class WatchedEntity : SavedEntity
    {
        internal WatchedEntity(Seen seen, TypeRegistry types)
            : base(seen.Stored, seen.Type < 0 ? null : types.Types[seen.Type]) => (Version, Holder) = (seen.Version, seen.Holder?.ToPublic());

        /// <summary>Rises with each save.</summary>
        public long Version { get; }

        /// <summary>The worker that holds it, if one does.</summary>
        public Holder? Holder { get; }

        /// <summary>Whether this build has its type, with this class.</summary>
        public bool Is<T>() => Type != null && typeof(T).IsAssignableFrom(Type.Class);

        /// <summary>A new object with its fields and pose. Nothing that is done to it is saved.</summary>
        /// <exception cref="MeshException">This build cannot read the state.</exception>
        /// <exception cref="ArgumentException">It has another class, or is a scene's object.</exception>
        public T As<T>()
        {
            if (!Is<T>()) throw new ArgumentException($"{Key} is a {TypeName}, which is no {typeof(T).Name}");
            object entity = Type!.Create();
            try
            {
                Type.State.Load(entity, (Stored.Values ?? throw new StateException("it was saved by a build whose fields differ too much")).Split());
            }
            catch (StateException e)
            {
                throw new MeshException(MeshError.Unreadable, $"cannot read {Key}: {e.Message}", e);
            }

            Type.SetMotion(entity, Stored.Pose, Stored.Velocity);
            return (T)entity;
        }
    }
}
