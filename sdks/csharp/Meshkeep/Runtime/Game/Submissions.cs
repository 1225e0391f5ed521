using System;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace Meshkeep.Game
{
    /// <summary>Work that other threads have for the game's.</summary>
    internal sealed class Submissions
    {
        private const int MaxWaiting = 65_536;

        private readonly Queue<Action> waiting = new();
        private readonly Callbacks callbacks;
        private bool isClosed;

        internal Submissions(Callbacks callbacks) => this.callbacks = callbacks;

        internal void Add(Action work)
        {
            lock (waiting)
            {
                if (isClosed) throw new MeshException(MeshError.NotJoined, "the worker has shut down");
                if (waiting.Count == MaxWaiting) throw new MeshException(MeshError.BacklogFull, $"{MaxWaiting} tasks wait for Poll already");
                waiting.Enqueue(work);
            }
        }

        /// <summary>What awaits the result continues elsewhere than on the game's thread.</summary>
        internal Task<T> Submit<T>(Func<Task<T>> work)
        {
            var outcome = new TaskCompletionSource<T>(TaskCreationOptions.RunContinuationsAsynchronously);
            async void Relay()
            {
                try
                {
                    outcome.SetResult(await work());
                }
                catch (Exception e)
                {
                    outcome.SetException(e);
                }
            }

            try
            {
                Add(Relay);
                return outcome.Task;
            }
            catch (MeshException refusal)
            {
                return Task.FromException<T>(refusal);
            }
        }

        internal void Run(Budget budget)
        {
            while (budget.AllowsStep() && Next() is { } work) callbacks.Run("a posted action", work);
        }

        internal void Close()
        {
            lock (waiting) isClosed = true;
            Run(Budget.Unlimited);
        }

        private Action? Next()
        {
            lock (waiting) return waiting.TryDequeue(out Action work) ? work : null;
        }
    }
}
