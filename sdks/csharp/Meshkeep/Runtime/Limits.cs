using System;
using System.Numerics;
using System.Text;

namespace Meshkeep
{
    /// <summary>The mesh's limits, checked here so that a mistake throws at the call that made it.</summary>
    internal static class Limits
    {
        internal const int MaxTextBytes = 512;
        internal const int MaxMembers = 256;
        internal const int MaxMessagesPerSave = 1_024;
        internal const int MaxBodyBytes = 64 << 10;

        internal static string Key(string key, string what) =>
            key?.Length > 0 ? Check(key, what, ' ') : throw new ArgumentException($"the {what} is empty");

        internal static string Text(string text, string what) => Check(text ?? throw new ArgumentException($"the {what} is null"), what, '\u0001');

        /// <summary>Any text, cut and cleaned so that it can be stored.</summary>
        internal static string Fit(string text)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(text.Replace('\0', '?'));
            // A character that is cut in two becomes one of three bytes.
            return Encoding.UTF8.GetString(bytes, 0, Math.Min(bytes.Length, MaxTextBytes - 2));
        }

        internal static int AtMost(int count, int limit, string what) =>
            count <= limit ? count : throw new ArgumentException($"{count} {what} are over the limit of {limit}");

        internal static TimeSpan Positive(TimeSpan time, string what) =>
            time > TimeSpan.Zero && time.TotalDays <= 24 ? time : throw new ArgumentException($"the {what} must be above 0 and at most 24 days, not {time}");

        internal static Vector3 Finite(Vector3 vector, string what) =>
            double.IsFinite((double)vector.X + vector.Y + vector.Z) ? vector : throw new ArgumentException($"the {what} holds NaN or infinity: {vector}");

        internal static LocalPose Finite(LocalPose pose)
        {
            Quaternion turn = pose.Rotation;
            Finite(pose.Position, "pose");
            return double.IsFinite((double)turn.X + turn.Y + turn.Z + turn.W) ? pose : throw new ArgumentException($"the pose holds NaN or infinity: {pose}");
        }

        /// <summary>An async lambda returns at its first await, and what it changed later would be outside the save.</summary>
        internal static T Synchronous<T>(T code, string what)
            where T : Delegate =>
            Game.Callbacks.IsAsync(code)
                ? throw new ArgumentException($"{what} cannot be async, since it is saved as it returns; await before it, or after it")
                : code;

        private static string Check(string text, string what, char lowest)
        {
            for (int i = 0; i < text.Length; i++)
            {
                if (char.IsSurrogatePair(text, i)) i++;
                else if (text[i] < lowest || char.IsSurrogate(text[i]))
                    throw new ArgumentException($"the {what} has the character U+{(int)text[i]:X4} at index {i}, which cannot be stored");
            }

            return Encoding.UTF8.GetByteCount(text) <= MaxTextBytes
                ? text
                : throw new ArgumentException($"the {what} that starts '{text.Substring(0, 40)}' is over the limit of {MaxTextBytes} bytes");
        }
    }
}
