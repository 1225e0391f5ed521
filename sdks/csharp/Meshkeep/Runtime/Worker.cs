using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Meshkeep.Game;

namespace Meshkeep
{
    /// <summary>
    /// A game server's membership of a mesh, through the sidecar on its host.
    /// </summary>
    /// <remarks>
    /// <para>One thread uses it: the one that polls. Others go through <see cref="Post"/> or <see cref="SubmitAsync{T}"/>. Events are raised,
    /// and its tasks complete, inside <see cref="Poll()"/>, so the game needs no locks. Only joining and shutting down block.</para>
    /// <para>Entities are the game's own objects, told apart by identity. A call with an entity that is not held here, a bad key, a NaN
    /// pose or an oversize state throws <see cref="ArgumentException"/> and changes nothing. Code that runs in a poll may find that an
    /// entity has left since it began, through no mistake of the game's: a write of it then fails with <see cref="MeshError.NotHeld"/>,
    /// and <see cref="Dirty"/> and <see cref="Move"/> do nothing.</para>
    /// </remarks>
    public sealed partial class Worker : IDisposable
    {
        private readonly Agent agent;
        private readonly Membership membership;

        private Worker(WorkerOptions options)
        {
            Id = options.Id;
            agent = new Agent(options);
            membership = new Membership(agent, options);
            Cache = new WorkerCache(agent.Session, agent.Calls, agent.Callbacks);
        }

        /// <summary>
        /// An entity is on this worker now, other than by a spawn. A carrier comes before its cargo. If a subscriber throws, the entity is
        /// set aside unsaved: <see cref="Left"/> and <see cref="RestoreFailed"/> follow.
        /// </summary>
        public event Action<object, Arrival> Arrived { add => Events.Arrived.Add(value); remove => Events.Arrived.Remove(value); }

        /// <summary>An entity is gone from this worker, for whatever reason, the game's own calls included.</summary>
        public event Action<object, Departure> Left { add => Events.Left.Add(value); remove => Events.Left.Remove(value); }

        /// <summary>An operator has changed an entity in play. Bring what the game derives from it up to date, and tell its clients.</summary>
        public event Action<object, OperatorEdit> Edited { add => Events.Edited.Add(value); remove => Events.Edited.Remove(value); }

        /// <summary>This worker simulates a container now. Bind its scene objects here.</summary>
        public event Action<Container> ContainerGained { add => Events.ContainerGained.Add(value); remove => Events.ContainerGained.Remove(value); }

        /// <summary>The container is as the store left it, cargo included. It comes once for each lease, for an empty container too.</summary>
        public event Action<Container> ContainerReady { add => Events.ContainerReady.Add(value); remove => Events.ContainerReady.Remove(value); }

        /// <summary>The lease is over, or a rollback has stopped the container. Its entities leave over the next polls.</summary>
        public event Action<Container> ContainerLost { add => Events.ContainerLost.Add(value); remove => Events.ContainerLost.Remove(value); }

        /// <summary>This build cannot read a record, which stays in the store untouched. It gives the key, and why.</summary>
        public event Action<string, string> RestoreFailed { add => Events.RestoreFailed.Add(value); remove => Events.RestoreFailed.Remove(value); }

        /// <summary>This build cannot read all records that the mesh holds of a type. It gives the type's name, and why.</summary>
        public event Action<string, string> UnreadableType { add => Events.UnreadableType.Add(value); remove => Events.UnreadableType.Remove(value); }

        /// <summary>An entity cannot be saved as it is, so its last good save stands. It comes once until the entity saves again.</summary>
        public event Action<object, Exception> SaveFailed { add => Events.SaveFailed.Add(value); remove => Events.SaveFailed.Remove(value); }

        /// <summary>Comes once a second, and when a flag changes.</summary>
        public event Action<Health> HealthReported { add => Events.HealthReported.Add(value); remove => Events.HealthReported.Remove(value); }

        /// <summary>The mesh has given up on this worker, or the sidecar is lost. Every entity and container has left, and it joins again by itself.</summary>
        public event Action DeclaredDead { add => Events.DeclaredDead.Add(value); remove => Events.DeclaredDead.Remove(value); }

        /// <summary>Its <see cref="WorkerOptions.Id"/>.</summary>
        public string Id { get; }

        /// <summary>False once it has drained or shut down, was refused, or another process has taken its id. Any thread may ask.</summary>
        public bool IsRunning => membership.IsRunning;

        /// <summary>How it stands with the mesh now.</summary>
        public Health Health => Looking.Monitor.Health;

        /// <summary>Its figures, at most two seconds old while it is polled. Any thread may ask.</summary>
        public WorkerStats Stats => agent.Monitor.Stats;

        /// <summary>The mesh's shared cache.</summary>
        public WorkerCache Cache { get; }

        private GameEvents Events => agent.Events;

        /// <summary>The agent, for a call that may also be made inside an atomic save.</summary>
        private Agent Looking
        {
            get
            {
                agent.Guard.CheckThread();
                return agent;
            }
        }

        /// <summary>The agent, for any other call.</summary>
        private Agent Acting
        {
            get
            {
                agent.Guard.Check();
                return agent;
            }
        }

        /// <summary>Joins the mesh, and completes once it is admitted. This task needs no poll. Events begin with the first one.</summary>
        /// <exception cref="MeshException">That took too long, or cannot succeed, as when a changed type cannot read what the mesh holds.</exception>
        public static async Task<Worker> JoinAsync(WorkerOptions options, CancellationToken cancel = default)
        {
            var worker = new Worker(options);
            await worker.membership.AwaitAdmission(options.JoinTimeout, cancel).ConfigureAwait(false);
            return worker;
        }

        /// <inheritdoc cref="JoinAsync"/>
        public static Worker Join(WorkerOptions options) => JoinAsync(options).GetAwaiter().GetResult();

        /// <summary>Begins to join, and returns at once. It is admitted during a later poll, and a refusal goes to <see cref="WorkerOptions.OnError"/>.</summary>
        public static Worker Start(WorkerOptions options) => new(options);

        /// <summary>Raises events, completes tasks, and sends what has changed, for about 2 ms at most. Call it every frame. It never waits.</summary>
        public void Poll() => Poll(TimeSpan.FromMilliseconds(2));

        /// <summary>The same with another time after which it leaves the rest for the next poll.</summary>
        public void Poll(TimeSpan budget) => membership.Poll(budget);

        /// <summary>Tells the planner how long a tick took.</summary>
        public void ReportTick(TimeSpan tickTime)
        {
            agent.Guard.CheckThread();
            membership.ReportTick(tickTime >= TimeSpan.Zero ? tickTime : throw new ArgumentException($"a tick cannot take {tickTime}"));
        }

        /// <summary>Runs an action inside a later poll, in order. Any thread may call. Those that it has accepted run before the last saves.</summary>
        /// <exception cref="MeshException">65,536 wait already, or the worker has shut down.</exception>
        public void Post(Action action) => membership.Submissions.Add(action ?? throw new ArgumentNullException(nameof(action)));

        /// <summary>Makes a call on the game's thread, from any thread, and gives its outcome. What awaits it does not continue on the game's thread.</summary>
        public Task<T> SubmitAsync<T>(Func<Worker, Task<T>> call) => membership.Submissions.Submit(() => call(this));

        /// <inheritdoc cref="SubmitAsync{T}"/>
        public Task SubmitAsync(Func<Worker, Task> call) => SubmitAsync(async worker =>
        {
            await call(worker);
            return true;
        });

        /// <summary>Saves every change, has its containers moved to other workers if any can take them, and then stops running. Any thread may call.</summary>
        public void RequestDrain() => membership.RequestDrain();

        /// <summary>Saves every change, waits at most this long, and leaves. Returns the keys whose last write is unconfirmed.</summary>
        public IReadOnlyList<string> Shutdown(TimeSpan patience) => membership.Shutdown(patience, null);

        /// <summary>A <see cref="Dispose"/> because the game's own loop has failed. The mesh counts it as a crash, so a container that keeps ending workers is parked.</summary>
        public void Abort(Exception cause) => Close(cause);

        /// <summary>A <see cref="Shutdown"/> of at most ten seconds, which logs what is left unsaved.</summary>
        public void Dispose() => Close(null);

        private void Close(Exception? cause)
        {
            if (membership.IsShutDown) return;
            IReadOnlyList<string> unsaved = membership.Shutdown(TimeSpan.FromSeconds(10), cause);
            if (unsaved.Count > 0) agent.Log($"{Id} closed with {unsaved.Count} entities whose last write is unconfirmed, among them {string.Join(", ", unsaved.Take(20))}");
        }
    }
}
