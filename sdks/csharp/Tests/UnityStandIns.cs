// The few of Unity's declarations that the package names, so that its Unity folder is at least compiled. They prove nothing of Unity.
#pragma warning disable CA1716, CA1720, CA1815
namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
    }

    public class Object { }

    public class Component : Object
    {
        public Transform transform => throw new System.NotSupportedException();
    }

    public class MonoBehaviour : Component { }

    public class Transform : Component
    {
        public Vector3 localPosition { get; set; }

        public Quaternion localRotation { get; set; }
    }

    public static class Debug
    {
        public static void LogWarning(object message) { }

        public static void LogError(object message) { }
    }

    public static class Application
    {
        public static int targetFrameRate => -1;
    }

    public static class Time
    {
        public static double realtimeSinceStartupAsDouble => 0;

        public static double unscaledTimeAsDouble => 0;
    }
}
