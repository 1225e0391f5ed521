using System;
using System.Numerics;

namespace Meshkeep.Protocol
{
    /// <summary>Turns the SDK's public values into the protocol's, and back.</summary>
    internal static class Wire
    {
        internal static Vec3 ToWire(this Vector3 vector) => new() { X = vector.X, Y = vector.Y, Z = vector.Z };

        internal static Vector3 ToVector(this Vec3 vector) => new(vector.X, vector.Y, vector.Z);

        internal static Pose Set(this Pose pose, LocalPose to)
        {
            (pose.X, pose.Y, pose.Z) = (to.Position.X, to.Position.Y, to.Position.Z);
            (pose.Qx, pose.Qy, pose.Qz, pose.Qw) = (to.Rotation.X, to.Rotation.Y, to.Rotation.Z, to.Rotation.W);
            return pose;
        }

        internal static LocalPose ToLocalPose(this Pose pose) => new(new Vector3(pose.X, pose.Y, pose.Z), new Quaternion(pose.Qx, pose.Qy, pose.Qz, pose.Qw));

        internal static Area ToWire(this Meshkeep.Area area) => new()
        {
            Id = Limits.Key(area.Id, "container id"),
            Scope = Limits.Text(area.Scope, "scope"),
            Part = Limits.Text(area.Part, "part id"),
            Centre = Limits.Finite(area.Centre, "container's centre").ToWire(),
            Size = Limits.Finite(area.Size, "container's size").ToWire(),
            Hint = Limits.Text(area.Hint, "hint"),
        };

        internal static Meshkeep.Area ToArea(this Area area) => new(area.Id, area.Scope, area.Part, area.Centre.ToVector(), area.Size.ToVector(), area.Hint);

        internal static Meshkeep.Whereabouts ToPublic(this Whereabouts place) => new(place.Scope, place.Container, place.Part, place.CarrierKey);

        internal static Meshkeep.Holder ToPublic(this Holder holder) => new(holder.Worker, holder.Address);

        internal static int ToMillis(this TimeSpan time) => (int)Math.Min(int.MaxValue, Math.Ceiling(time.TotalMilliseconds));
    }
}
