using System;
using System.Linq;
using System.Numerics;
using Meshkeep.Protocol;
using Meshkeep.Types;

namespace Meshkeep.Entities
{
    /// <summary>An object that this worker holds, with what the sidecar has of it.</summary>
    internal sealed class HeldEntity
    {
        private byte[]? sentValues;

        internal HeldEntity(long id, string key, TypeDefinition type, object entity, Whereabouts place)
        {
            (Id, Key, Type, Object, Place) = (id, key, type, entity, place);
            IsStored = type.Declared.Lifetime != Lifetime.Ephemeral;
            Group = type.Declared.Group;
        }

        internal long Id { get; }

        internal TypeDefinition Type { get; }

        internal object Object { get; }

        /// <summary>Only the roster sets it.</summary>
        internal string Key { get; set; }

        /// <summary>Only the roster sets it.</summary>
        internal Whereabouts Place { get; set; }

        internal long Group { get; set; }

        internal bool IsStored { get; set; }

        internal bool IsGone { get; set; }

        internal bool IsQueued { get; set; }

        internal bool HasDirtyFields { get; set; }

        internal LocalPose SentPose { get; set; } = LocalPose.Origin;

        internal Vector3 SentVelocity { get; set; }

        internal string? SentName { get; set; }

        internal bool HasSent(ValueList values) => sentValues != null && values.Encoded.Span.SequenceEqual(sentValues);

        internal void Sent(ValueList values)
        {
            if (values.Encoded.IsEmpty) return;
            if (sentValues?.Length != values.Encoded.Length) sentValues = new byte[values.Encoded.Length];
            values.Encoded.Span.CopyTo(sentValues);
        }

        internal void Sent(Content content)
        {
            Sent(content.Values);
            SentMotion(content.Pose, content.Velocity);
            SentName = content.Name ?? SentName;
        }

        internal void SentMotion(Pose? pose, Vec3? velocity)
        {
            if (pose != null && Type.GetPose != null) SentPose = pose.ToLocalPose();
            if (velocity != null && Type.GetVelocity != null) SentVelocity = velocity.ToVector();
        }

        /// <summary>The sidecar's values may differ from any that the game has had.</summary>
        internal void ForgetSentValues() => sentValues = null;
    }
}
