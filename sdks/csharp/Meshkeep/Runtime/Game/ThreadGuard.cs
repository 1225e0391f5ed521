using System;
using System.Threading;

namespace Meshkeep.Game
{
    /// <summary>Keeps the worker to the game's thread, and out of reach while an atomic save is half made.</summary>
    internal sealed class ThreadGuard
    {
        private Thread? owner;
        private bool ownerIsPooled;
        private int polling;

        internal bool IsMutating { get; set; }

        internal bool IsPolling => Volatile.Read(ref polling) != 0;

        /// <summary>Whether nothing could poll while the calling thread waits.</summary>
        internal bool WouldDeadlock => owner == Thread.CurrentThread;

        internal void CheckThread()
        {
            if (owner == Thread.CurrentThread) return;
            if (owner is { IsAlive: true } other)
            {
                throw new InvalidOperationException(
                    $"the worker belongs to the thread that polls it ({NameOf(other)}), and was called from {NameOf(Thread.CurrentThread)}."
                    + " Use Post or SubmitAsync there. Awaiting anything but the worker's own tasks may change threads.");
            }

            Adopt();
        }

        internal void Check()
        {
            CheckThread();
            if (IsMutating) throw new InvalidOperationException("the worker cannot be used inside an atomic save; spawn, destroy and send through its argument");
        }

        /// <summary>A loop that awaits a timer runs each frame on another thread of the pool, so polling takes the worker along.</summary>
        internal void EnterPoll(string call)
        {
            if (!ownerIsPooled) CheckThread();
            if (IsMutating || Interlocked.Exchange(ref polling, 1) != 0)
                throw new InvalidOperationException($"{call} cannot be called from a callback, or while another thread polls; use RequestDrain to stop");
            Adopt();
        }

        internal void ExitPoll() => Volatile.Write(ref polling, 0);

        private static string NameOf(Thread thread) => $"'{thread.Name}' #{thread.ManagedThreadId}";

        private void Adopt() => (owner, ownerIsPooled) = (Thread.CurrentThread, Thread.CurrentThread.IsThreadPoolThread);
    }
}
