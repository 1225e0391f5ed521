using System;
using System.Collections.Concurrent;
using System.Diagnostics;
using System.Globalization;
using System.Runtime.InteropServices;
using System.Threading;

namespace Meshkeep.Lab
{
    /// <summary>The C# games of <c>meshkeep drill trades --sdk</c> and <c>meshkeep bench sidecar</c>.</summary>
    internal static class Program
    {
        private const long FrameNanos = 1_000_000_000 / 60;

        internal static long NowNanos => (long)(Stopwatch.GetTimestamp() * (1e9 / Stopwatch.Frequency));

        internal static long Number(string word) => long.Parse(word, CultureInfo.InvariantCulture);

        /// <summary>Runs 60 frames a second until the worker stops, and gives it each line of input between two.</summary>
        internal static void Run(Worker mesh, Action<string> obey, Action frame)
        {
            var orders = new ConcurrentQueue<string>();
            new Thread(() =>
            {
                while (Console.ReadLine() is { } line) orders.Enqueue(line);
            })
            { IsBackground = true }.Start();

            for (long due = NowNanos; mesh.IsRunning; due = AwaitFrame(due))
            {
                while (orders.TryDequeue(out string? order)) obey(order);
                frame();
            }
        }

        /// <summary>A frame that is missed is not made up for.</summary>
        internal static long AwaitFrame(long last)
        {
            long due = Math.Max(last + FrameNanos, NowNanos);
            Rest(due - NowNanos);
            return due;
        }

        /// <summary>As Java parks. <see cref="Thread.Sleep(int)"/> takes a millisecond or more.</summary>
        internal static void Rest(long nanos)
        {
            if (nanos >= 1_000) _ = usleep((uint)(nanos / 1_000));
        }

        private static void Main(string[] arguments)
        {
            if (arguments[0] == "bench") BenchGame.Play(arguments[1]);
            else DrillGame.Play(arguments);
        }

        [DllImport("libc")]
        private static extern int usleep(uint micros);
    }
}
