using System;
using System.Threading;
using System.Threading.Tasks;
using Meshkeep.Game;
using Meshkeep.Link;
using Meshkeep.Protocol;

namespace Meshkeep
{
    /// <summary>What became of a put.</summary>
    public enum PutResult
    {
        /// <summary>The key has these bytes now.</summary>
        Stored,

        /// <summary>It had bytes already, which stay.</summary>
        AlreadyStored,

        /// <summary>The cache is unavailable, or the object is too large.</summary>
        Dropped,
    }

    /// <summary>
    /// The mesh's cache of write-once data that is expensive to compute. An unavailable cache is a miss or a dropped put, never an
    /// exception. It is for the game's thread, and its tasks complete inside a poll.
    /// </summary>
    public sealed class WorkerCache
    {
        private const int MaxObjectBytes = Connection.MaxFrameBytes - (1 << 20);

        private readonly Session session;
        private readonly Calls calls;
        private readonly Callbacks callbacks;

        internal WorkerCache(Session session, Calls calls, Callbacks callbacks) => (this.session, this.calls, this.callbacks) = (session, calls, callbacks);

        /// <summary>The bytes of a key, or null.</summary>
        public Task<byte[]?> TryGetAsync(string key, CancellationToken cancel = default)
        {
            Promise<byte[]?> promise = calls.Promise<byte[]?>(cancel);
            calls.Ask(new CacheGet { Key = Limits.Fit(key) }, new Call(bytes => promise.Succeed((byte[]?)bytes), _ => promise.Succeed(null)), promise, cancel);
            return promise.Task;
        }

        /// <summary>Stores bytes under a key that has none.</summary>
        public Task<PutResult> PutAsync(string key, byte[] bytes, CancellationToken cancel = default)
        {
            Promise<PutResult> promise = calls.Promise<PutResult>(cancel);
            var call = new Call(
                result => promise.Succeed(result switch { "STORED" => PutResult.Stored, "ALREADY_STORED" => PutResult.AlreadyStored, _ => PutResult.Dropped }),
                _ => promise.Succeed(PutResult.Dropped));
            if (bytes.Length > MaxObjectBytes) callbacks.PostFromAnyThread(() => promise.Succeed(PutResult.Dropped));
            else calls.Ask(new CachePut { Key = Limits.Fit(key), Value = bytes }, call, promise, cancel);
            return promise.Task;
        }

        /// <summary>The bytes of a key. If many workers miss it, one computes, on the thread pool, and the others wait. It fails only if that throws.</summary>
        public Task<byte[]> GetOrComputeAsync(string key, Func<byte[]> compute, CancellationToken cancel = default)
        {
            Promise<byte[]> promise = calls.Promise<byte[]>(cancel);
            var own = new Lazy<Task<byte[]>>(() => Task.Run(() => compute() ?? throw new InvalidOperationException($"the computation of {key} gave null")));
            void WhenComputed(Action<Task<byte[]>> step) => own.Value.ContinueWith(done => callbacks.PostFromAnyThread(() => step(done)), TaskScheduler.Default);

            // Whatever keeps the sidecar from answering, the game's own computation does.
            var call = new Call(bytes => promise.Succeed((byte[])bytes!), _ => WhenComputed(done =>
            {
                if (done.IsFaulted) promise.Fail(done.Exception.InnerException);
                else promise.Succeed(done.Result);
            }));
            call.OnTurn = () => WhenComputed(done =>
            {
                string? failure = done.IsFaulted ? Limits.Fit(done.Exception.InnerException.Message) : done.Result.Length > MaxObjectBytes ? "it is too large" : null;
                session.Send(new Computed { Computing = call.Id, Value = failure == null ? done.Result : Array.Empty<byte>(), Failure = failure });
            });
            calls.Ask(new CacheGetOrCompute { Key = Limits.Fit(key) }, call, promise, cancel);
            return promise.Task;
        }
    }
}
