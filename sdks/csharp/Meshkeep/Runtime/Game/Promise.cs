using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.ExceptionServices;
using System.Threading;
using System.Threading.Tasks;

namespace Meshkeep.Game
{
    /// <summary>
    /// Holds each task of the worker until its outcome is known, and then runs it on the game's thread, with whatever awaits it. A
    /// thread that blocks on a task asks its scheduler first, which a TaskCompletionSource would not learn of.
    /// </summary>
    internal sealed class PollScheduler : TaskScheduler
    {
        private readonly ThreadGuard guard;

        internal PollScheduler(ThreadGuard guard) => this.guard = guard;

        internal void Run(Task task) => TryExecuteTask(task);

        protected override void QueueTask(Task task)
        {
        }

        protected override bool TryExecuteTaskInline(Task task, bool taskWasPreviouslyQueued)
        {
            if (!guard.WouldDeadlock) return false;
            ((Promise)task.AsyncState).Fail(new InvalidOperationException(
                "only Poll completes this task, so the game's thread would wait for ever; await it in place of Result or Wait. The call itself goes on."));
            return true;
        }

        protected override IEnumerable<Task> GetScheduledTasks() => throw new NotSupportedException();
    }

    /// <summary>The worker's side of a task. The first outcome counts.</summary>
    internal abstract class Promise
    {
        internal abstract void Fail(Exception why);

        internal abstract void Cancel();
    }

    [SuppressMessage("Design", "CA1001", Justification = "A source without a timer or a wait handle holds nothing.")]
    internal sealed class Promise<T> : Promise
    {
        private readonly PollScheduler scheduler;
        private readonly CancellationTokenSource? cancellation;
        private T result = default!;
        private Exception? failure;

        internal Promise(PollScheduler scheduler, bool canBeCancelled = false)
        {
            this.scheduler = scheduler;
            cancellation = canBeCancelled ? new CancellationTokenSource() : null;
            // An await continues in place only where it sees no scheduler.
            const TaskCreationOptions Options = TaskCreationOptions.HideScheduler | TaskCreationOptions.DenyChildAttach;
            Task = new Task<T>(promise => ((Promise<T>)promise).Outcome(), this, cancellation?.Token ?? default, Options);
            Task.Start(scheduler);
        }

        internal Task<T> Task { get; }

        internal void Succeed(T value)
        {
            result = value;
            Run();
        }

        internal override void Fail(Exception why)
        {
            failure = why;
            Run();
        }

        internal override void Cancel()
        {
            cancellation?.Cancel();
            Run();
        }

        private void Run()
        {
            if (!Task.IsCompleted) scheduler.Run(Task);
        }

        private T Outcome()
        {
            if (failure != null) ExceptionDispatchInfo.Throw(failure);
            return result;
        }
    }
}
