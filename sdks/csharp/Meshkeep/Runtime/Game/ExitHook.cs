using System;
using System.Threading;

namespace Meshkeep.Game
{
    /// <summary>Drains a worker on SIGTERM or Ctrl-C, and keeps the process alive until the game has shut it down.</summary>
    internal sealed class ExitHook : IDisposable
    {
        private static readonly TimeSpan LongestFrame = TimeSpan.FromSeconds(5);

        private readonly Action requestDrain;
        private readonly Func<TimeSpan> busyUntil;
        private volatile bool isDone;

        internal ExitHook(Action requestDrain, Func<TimeSpan> busyUntil)
        {
            (this.requestDrain, this.busyUntil) = (requestDrain, busyUntil);
            AppDomain.CurrentDomain.ProcessExit += OnExit;
            Console.CancelKeyPress += OnCancel;
        }

        public void Dispose()
        {
            isDone = true;
            AppDomain.CurrentDomain.ProcessExit -= OnExit;
            Console.CancelKeyPress -= OnCancel;
        }

        private void OnExit(object sender, EventArgs args)
        {
            requestDrain();
            // A game whose own thread is the one that exits polls no more.
            while (!isDone && Clock.Now - busyUntil() < LongestFrame) Thread.Sleep(10);
        }

        /// <summary>A second Ctrl-C ends the process.</summary>
        private void OnCancel(object sender, ConsoleCancelEventArgs args)
        {
            args.Cancel = true;
            Console.CancelKeyPress -= OnCancel;
            requestDrain();
        }
    }
}
