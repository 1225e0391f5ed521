using UnityEngine;

namespace Meshkeep.Unity
{
    /// <summary>Joins Unity's transforms to poses. An entity's transform must be a child of its container's or carrier's.</summary>
    public static class Transforms
    {
        /// <summary>Saves the local position and rotation of an entity that is a component.</summary>
        public static EntityType<T> PoseFromTransform<T>(this EntityType<T> type)
            where T : Component => type.Pose(entity => entity.transform.GetLocalPose(), (entity, pose) => entity.transform.SetLocalPose(pose));

        /// <summary>The pose relative to the parent.</summary>
        public static LocalPose GetLocalPose(this Transform transform)
        {
            Quaternion turn = transform.localRotation;
            return new LocalPose(transform.localPosition.ToNumerics(), new System.Numerics.Quaternion(turn.x, turn.y, turn.z, turn.w));
        }

        /// <summary>Sets the pose relative to the parent.</summary>
        public static void SetLocalPose(this Transform transform, LocalPose pose)
        {
            transform.localPosition = pose.Position.ToUnity();
            transform.localRotation = new Quaternion(pose.Rotation.X, pose.Rotation.Y, pose.Rotation.Z, pose.Rotation.W);
        }

        /// <summary>The same vector, as Meshkeep takes it.</summary>
        public static System.Numerics.Vector3 ToNumerics(this Vector3 vector) => new(vector.x, vector.y, vector.z);

        /// <summary>The same vector, as Unity takes it.</summary>
        public static Vector3 ToUnity(this System.Numerics.Vector3 vector) => new(vector.X, vector.Y, vector.Z);
    }
}
