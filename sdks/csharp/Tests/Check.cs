using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

namespace Meshkeep.Tests
{
    internal static class Check
    {
        internal static void That(bool holds, string what, [CallerLineNumber] int line = 0)
        {
            if (!holds) throw new InvalidOperationException($"line {line}: expected {what}");
        }

        internal static void Equal<T>(T expected, T actual, [CallerLineNumber] int line = 0) =>
            That(Equals(expected, actual), $"<{expected}>, and got <{actual}>", line);

        internal static void Items<T>(string expected, IEnumerable<T> actual, [CallerLineNumber] int line = 0) => Equal(expected, string.Join(", ", actual), line);

        internal static void Says(string part, string text, [CallerLineNumber] int line = 0) =>
            That(text.Contains(part, StringComparison.Ordinal), $"'{part}' in: {text}", line);

        internal static T Throws<T>(string part, Action code, [CallerLineNumber] int line = 0)
            where T : Exception
        {
            try
            {
                code();
            }
            catch (T e)
            {
                Says(part, e.Message, line);
                return e;
            }

            throw new InvalidOperationException($"line {line}: expected a {typeof(T).Name} with '{part}'");
        }

        internal static async Task Fails(MeshError kind, Task task, [CallerLineNumber] int line = 0)
        {
            try
            {
                await task;
            }
            catch (MeshException e)
            {
                That(e.Kind == kind, $"{kind}, and got {e.Kind}: {e.Message}", line);
                return;
            }

            That(false, $"the task to fail with {kind}", line);
        }
    }
}
