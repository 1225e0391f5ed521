using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Meshkeep.Game;
using Meshkeep.Protocol;

namespace Meshkeep.Link
{
    /// <summary>A command that waits for its result.</summary>
    internal sealed class Call
    {
        internal Call(Action<object?> done, Action<Exception> failed) => (Done, Failed) = (done, failed);

        internal long Id { get; set; }

        internal Action<object?> Done { get; }

        internal Action<Exception> Failed { get; }

        /// <summary>The object that an arrival for this call goes into.</summary>
        internal object? Onto { get; set; }

        /// <summary>Runs when the sidecar says that it is this game's turn to seed or to compute.</summary>
        internal Action? OnTurn { get; set; }

        internal CancellationTokenRegistration Cancellation { get; set; }
    }

    /// <summary>Sends commands, and brings their results back as tasks.</summary>
    internal sealed class Calls
    {
        private readonly SortedDictionary<long, Call> waiting = new();
        private readonly Session session;
        private readonly Callbacks callbacks;
        private readonly ThreadGuard guard;
        private readonly PollScheduler scheduler;

        internal Calls(Session session, Callbacks callbacks, ThreadGuard guard) =>
            (this.session, this.callbacks, this.guard, scheduler) = (session, callbacks, guard, new PollScheduler(guard));

        internal Promise<T> Promise<T>(CancellationToken cancel = default) => new(scheduler, cancel.CanBeCanceled);

        /// <summary>A call whose outcome is a promise's.</summary>
        internal static Call For<T>(Promise<T> promise, Func<object?, T> read) => new(
            result =>
            {
                T value;
                try
                {
                    value = read(result);
                }
                catch (Exception e)
                {
                    promise.Fail(e);
                    return;
                }

                promise.Succeed(value);
            },
            promise.Fail);

        internal void Send(object body, Call call)
        {
            call.Id = session.NextId();
            session.Send(body, call.Id);
            waiting.Add(call.Id, call);
            session.FlushOutsidePoll();
        }

        /// <summary>A command without a task, whose failure goes to the error handler unless the worker's death caused it.</summary>
        internal void Tell(string what, object body, Action? done = null, Action? failed = null) => Send(body, new Call(
            _ => done?.Invoke(),
            why =>
            {
                failed?.Invoke();
                if (why is not MeshException { Kind: MeshError.Interrupted or MeshError.NotHeld or MeshError.NotJoined }) callbacks.Report(what, why);
            }));

        /// <summary>A write, for which the caller has made sure that there is room.</summary>
        internal Task Write(object body)
        {
            Promise<object?> promise = Promise<object?>();
            Send(body, new Call(promise.Succeed, promise.Fail));
            return promise.Task;
        }

        /// <summary>A request that is not about something held. A login may come at any time, so trouble is its result.</summary>
        internal Task<T> Ask<T>(object body, Func<object?, T> read, CancellationToken cancel)
        {
            Promise<T> promise = Promise<T>(cancel);
            Ask(body, For(promise, read), promise, cancel);
            return promise.Task;
        }

        internal void Ask(object body, Call call, Promise promise, CancellationToken cancel)
        {
            guard.Check();
            if (cancel.IsCancellationRequested) callbacks.Post(promise.Cancel);
            else if (session.Obstacle is { } obstacle) callbacks.Post(() => call.Failed(obstacle));
            else Send(body, call);
            if (call.Id != 0 && cancel.CanBeCanceled) call.Cancellation = cancel.Register(() => callbacks.PostFromAnyThread(() => Cancel(call, promise)));
        }

        /// <summary>A task that fails in the next poll.</summary>
        internal Task Refuse(MeshException why)
        {
            Promise<bool> promise = Promise<bool>();
            callbacks.Post(() => promise.Fail(why));
            return promise.Task;
        }

        internal Call? Find(long id) => waiting.GetValueOrDefault(id);

        internal void On(Done done) => Take(done.Call)?.Done(done.Result);

        internal void On(Failed failed)
        {
            Exception why = failed.Kind == FailureKind.Invalid ? new ArgumentException(failed.Why) : new MeshException((MeshError)failed.Kind, failed.Why);
            if (failed.Call == 0) callbacks.Report("a call without a result", why);
            else Take(failed.Call)?.Failed(why);
        }

        internal void InterruptAll(string why)
        {
            foreach (long id in waiting.Keys.ToList())
                Take(id)?.Failed(new MeshException(MeshError.Interrupted, $"the call was interrupted, and may or may not have taken effect: {why}"));
        }

        private void Cancel(Call call, Promise promise)
        {
            if (Take(call.Id) == null) return;
            session.Send(new Close { Id = call.Id });
            promise.Cancel();
        }

        private Call? Take(long id)
        {
            if (!waiting.Remove(id, out Call call)) return null;
            call.Cancellation.Dispose();
            return call;
        }
    }
}
