using System;

namespace Meshkeep.Lab
{
    /// <summary>Does something so many times a second, a share in each frame.</summary>
    internal sealed class Rate
    {
        private long lastNanos = Program.NowNanos;
        private double owed;

        public void Run(double perSecond, Action action)
        {
            long now = Program.NowNanos;
            // What a pause has missed is not made up for.
            owed += perSecond * Math.Min(0.1, (now - lastNanos) / 1e9);
            lastNanos = now;
            for (; owed >= 1; owed--) action();
        }
    }
}
