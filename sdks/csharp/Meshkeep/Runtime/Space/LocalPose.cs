using System;
using System.Numerics;

namespace Meshkeep
{
    /// <summary>A position and rotation in the space of a container or carrier.</summary>
    public readonly struct LocalPose : IEquatable<LocalPose>
    {
        /// <summary>A pose with a turn.</summary>
        public LocalPose(Vector3 position, Quaternion rotation) => (Position, Rotation) = (position, rotation);

        /// <summary>A pose without a turn.</summary>
        public LocalPose(float x, float y, float z)
            : this(new Vector3(x, y, z), Quaternion.Identity)
        {
        }

        /// <summary>At the centre, and not turned.</summary>
        public static LocalPose Origin => new(0, 0, 0);

        /// <summary>In metres.</summary>
        public Vector3 Position { get; }

        /// <summary>A unit quaternion.</summary>
        public Quaternion Rotation { get; }

        /// <summary>Whether both have the same numbers.</summary>
        public static bool operator ==(LocalPose left, LocalPose right) => left.Equals(right);

        /// <summary>Whether any number differs.</summary>
        public static bool operator !=(LocalPose left, LocalPose right) => !left.Equals(right);

        /// <summary>Where something stands in this pose's space, given its pose relative to this one.</summary>
        public LocalPose Times(LocalPose relative) => new(Position + Vector3.Transform(relative.Position, Rotation), Rotation * relative.Rotation);

        /// <inheritdoc/>
        public bool Equals(LocalPose other) => Position.Equals(other.Position) && Rotation.Equals(other.Rotation);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is LocalPose other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(Position, Rotation);

        /// <inheritdoc/>
        public override string ToString() => $"{Position} {Rotation}";
    }
}
