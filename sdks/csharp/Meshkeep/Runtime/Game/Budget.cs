using System;
using System.Diagnostics;

namespace Meshkeep.Game
{
    /// <summary>The time that one poll may take. Each stage has a copy, and so gets a few steps whatever the others used.</summary>
    internal struct Budget
    {
        private const int StepsPerLook = 8;

        private readonly TimeSpan deadline;
        private int steps;

        internal Budget(TimeSpan deadline) => (this.deadline, steps) = (deadline, 0);

        internal static Budget Unlimited => new(TimeSpan.MaxValue);

        internal bool AllowsStep()
        {
            if (steps == StepsPerLook && Clock.Now >= deadline) return false;
            steps = (steps % StepsPerLook) + 1;
            return true;
        }
    }

    internal static class Clock
    {
        private static readonly Stopwatch SinceStart = Stopwatch.StartNew();

        internal static TimeSpan Now => SinceStart.Elapsed;
    }
}
