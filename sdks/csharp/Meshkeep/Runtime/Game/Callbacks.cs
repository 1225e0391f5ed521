using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Meshkeep.Game
{
    /// <summary>The subscribers of an event, which can be called one by one without garbage.</summary>
    internal sealed class Subscribers<T>
        where T : Delegate
    {
        internal Subscribers(string name) => Name = name;

        internal string Name { get; }

        internal T[] All { get; private set; } = Array.Empty<T>();

        internal void Add(T? subscriber) => Set(Delegate.Combine(Delegate.Combine(All), subscriber));

        internal void Remove(T? subscriber) => Set(Delegate.Remove(Delegate.Combine(All), subscriber));

        private void Set(Delegate? combined) => All = combined?.GetInvocationList().Cast<T>().ToArray() ?? Array.Empty<T>();
    }

    /// <summary>Runs the game's code, which may throw anything, and holds it until the worker is between two steps.</summary>
    internal sealed class Callbacks
    {
        private static readonly ConcurrentDictionary<MethodInfo, bool> AsyncMethods = new();

        private readonly Queue<Action> due = new();
        private readonly ConcurrentQueue<Action> fromOtherThreads = new();
        private readonly Action<string, Exception> onError;
        private readonly PollContext context;
        private long errors;

        internal Callbacks(Action<string, Exception> onError) => (this.onError, context) = (onError, new PollContext(this, "an async callback", "", null));

        internal long Errors => Interlocked.Read(ref errors);

        internal static bool IsAsync(Delegate code) => AsyncMethods.GetOrAdd(code.Method, method => method.IsDefined(typeof(AsyncStateMachineAttribute), false));

        internal void Post(Action step) => due.Enqueue(step);

        internal void PostFromAnyThread(Action step) => fromOtherThreads.Enqueue(step);

        /// <summary>What these steps post waits for the next call, so that a game which retries at once cannot hold up a frame for ever.</summary>
        internal void RunDue()
        {
            while (fromOtherThreads.TryDequeue(out Action step)) due.Enqueue(step);
            for (int left = due.Count; left > 0; left--) due.Dequeue()();
        }

        /// <summary>The error handler may throw, and that must not leave a step half done. So it runs as a step of its own.</summary>
        internal void Report(string where, Exception thrown)
        {
            Interlocked.Increment(ref errors);
            Post(() => onError(where, thrown));
        }

        internal void Run(string name, Action code) => Run(name, "", ContextFor(code), action => action(), code);

        internal void Raise(Subscribers<Action> subscribers)
        {
            foreach (Action each in subscribers.All) Run(subscribers.Name, each);
        }

        internal void Raise<T>(Subscribers<Action<T>> subscribers, string subject, T value)
        {
            foreach (Action<T> each in subscribers.All) Run(subscribers.Name, subject, ContextFor(each), each, value);
        }

        /// <summary>Returns what the first subscriber to throw threw. What an async one throws comes later, to <paramref name="threwLater"/>.</summary>
        internal Exception? Raise<T1, T2>(Subscribers<Action<T1, T2>> subscribers, string subject, T1 first, T2 second, Action<Exception>? threwLater = null)
        {
            Exception? failure = null;
            foreach (Action<T1, T2> each in subscribers.All)
            {
                PollContext? own = threwLater != null && IsAsync(each) ? new PollContext(this, subscribers.Name, subject, threwLater) : ContextFor(each);
                Exception? thrown = Run(subscribers.Name, subject, own, call => call.each(call.first, call.second), (each, first, second));
                failure ??= thrown;
            }

            return failure;
        }

        /// <summary>An engine's own context does the same job. Code that is not async gets none, since one would send its awaits in place to the pool.</summary>
        private PollContext? ContextFor(Delegate code) => IsAsync(code) && SynchronizationContext.Current == null ? context : null;

        /// <summary>Returns what the code threw.</summary>
        private Exception? Run<TState>(string name, string subject, PollContext? own, Action<TState> code, TState state)
        {
            SynchronizationContext? outer = SynchronizationContext.Current;
            try
            {
                if (own != null) SynchronizationContext.SetSynchronizationContext(own);
                code(state);
                return null;
            }
            catch (Exception e)
            {
                Report(subject.Length == 0 ? name : $"{name} of {subject}", e);
                return e;
            }
            finally
            {
                if (own != null) SynchronizationContext.SetSynchronizationContext(outer);
            }
        }

        /// <summary>Brings an async callback back into a poll, whatever it awaits. Without it, what one throws would end the process.</summary>
        private sealed class PollContext : SynchronizationContext
        {
            private readonly Callbacks callbacks;
            private readonly string name;
            private readonly string subject;
            private readonly Action<Exception>? threw;

            internal PollContext(Callbacks callbacks, string name, string subject, Action<Exception>? threw) =>
                (this.callbacks, this.name, this.subject, this.threw) = (callbacks, name, subject, threw);

            public override void Post(SendOrPostCallback d, object state) => callbacks.PostFromAnyThread(() =>
            {
                if (callbacks.Run(name, subject, this, d.Invoke, state) is { } thrown) threw?.Invoke(thrown);
            });

            public override SynchronizationContext CreateCopy() => this;
        }
    }
}
