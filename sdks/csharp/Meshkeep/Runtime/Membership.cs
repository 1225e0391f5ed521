using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Meshkeep.Game;
using Meshkeep.Link;
using Meshkeep.Protocol;

namespace Meshkeep
{
    /// <summary>A worker's life: joining, each frame, losing the sidecar and joining again, and leaving.</summary>
    internal sealed class Membership : IDisposable
    {
        // A game that spins need not wake the sidecar each time.
        private static readonly TimeSpan TickSpacing = TimeSpan.FromMilliseconds(4);

        private readonly Agent agent;
        private readonly Session session;
        private readonly Inbox inbox = new();
        private readonly Connector connector;
        private readonly ExitHook? exitHook;
        private readonly Tick tick = new() { TookMicros = -1 };
        private volatile bool isRunning = true;
        private volatile bool wantsDrain;
        private bool isDraining;
        private bool hasLeft;
        private bool awaitsClosing;
        private Closing? farewell;
        private long busyUntilTicks = Clock.Now.Ticks;
        private TimeSpan tickedAt;
        private Exception? failure;
        private IReadOnlyList<string>? unsaved;

        internal Membership(Agent agent, WorkerOptions options)
        {
            (this.agent, session) = (agent, agent.Session);
            Submissions = new Submissions(agent.Callbacks);
            connector = new Connector(new SidecarAddress(options.Sidecar, options.Token), options.HelloOf(agent.Types), agent.Types, inbox, agent.Log);
            if (options.DrainOnExit) exitHook = new ExitHook(RequestDrain, () => new TimeSpan(Interlocked.Read(ref busyUntilTicks)));
        }

        internal Submissions Submissions { get; }

        internal bool IsRunning => isRunning;

        internal bool IsShutDown => unsaved != null;

        internal void RequestDrain() => wantsDrain = true;

        internal void ReportTick(TimeSpan took) => tick.TookMicros = (int)Math.Min(int.MaxValue, took.Ticks / 10);

        internal async Task AwaitAdmission(TimeSpan limit, CancellationToken cancel)
        {
            await Task.WhenAny(connector.FirstOutcome, Task.Delay(limit, cancel)).ConfigureAwait(false);
            Exception? refusal = connector.FirstOutcome.IsCompleted ? connector.FirstOutcome.Result
                : cancel.IsCancellationRequested ? new OperationCanceledException(cancel)
                : new MeshException(MeshError.NotJoined, $"the worker did not join within {limit.TotalSeconds} s: {connector.Obstacle}");
            if (refusal != null)
            {
                Dispose();
                throw refusal;
            }

            // The game may write before its first poll. These two events call none of its code.
            while (!session.IsMember) Handle(inbox.Take()!, Budget.Unlimited);
        }

        internal void Poll(TimeSpan time)
        {
            agent.Guard.EnterPoll("Poll");
            try
            {
                failure = null;
                TimeSpan now = Clock.Now;
                Interlocked.Exchange(ref busyUntilTicks, now.Ticks);
                RunFrame(time.TotalHours < 1 ? new Budget(now + time) : Budget.Unlimited);
                if ((now - tickedAt >= TickSpacing || tick.TookMicros >= 0) && session.CanSend)
                {
                    session.Send(tick);
                    (tickedAt, tick.TookMicros) = (now, -1);
                }
            }
            catch (Exception e)
            {
                failure = e;
                throw;
            }
            finally
            {
                session.Connection?.Flush();
                agent.Guard.ExitPoll();
            }
        }

        /// <summary>Returns the keys whose last write is unconfirmed.</summary>
        internal IReadOnlyList<string> Shutdown(TimeSpan patience, Exception? cause)
        {
            if (unsaved != null) return unsaved;
            agent.Guard.EnterPoll("Shutdown or Dispose");
            try
            {
                Interlocked.Exchange(ref busyUntilTicks, (Clock.Now + patience).Ticks);
                Submissions.Close();
                List<string> failing = Leave(patience, cause ?? failure);
                unsaved = AwaitClosing(Clock.Now + patience + TimeSpan.FromSeconds(1)).Union(failing).ToList();
                agent.Calls.InterruptAll("the worker shut down");
                agent.Checkpoints.SendMarked();
                agent.Callbacks.RunDue();
                return unsaved;
            }
            finally
            {
                Dispose();
                agent.Guard.ExitPoll();
            }
        }

        public void Dispose()
        {
            isRunning = false;
            connector.Dispose();
            exitHook?.Dispose();
        }

        /// <summary>Whether the game's code must not run between two events: it could spoil cargo that is about to be recalled.</summary>
        private static bool LeaveTogether(object last, object? next) => last is Recall or Left && next is Recall or Left;

        /// <summary>Whether a frame must have both events or neither.</summary>
        private static bool IsPartOfHandover(object? next) =>
            next is Recall or Arrived { Kind: Protocol.ArrivalKind.HandedOver } or Gone { Why: Protocol.GoneCause.ArrivedHere };

        private void RunFrame(Budget budget)
        {
            agent.Claims.CloseReservations();
            agent.Callbacks.RunDue();
            Submissions.Run(budget);
            object? last = null;
            for (Budget left = budget; inbox.Peek() is { } next && (left.AllowsStep() || (IsPartOfHandover(last) && IsPartOfHandover(next))); last = next)
            {
                if (last == null || !LeaveTogether(last, next)) agent.Callbacks.RunDue();
                Handle(inbox.Take()!, budget);
            }

            if (last != null) agent.Monitor.Heard();
            agent.Callbacks.RunDue();
            if (wantsDrain && !isDraining) Drain();
            agent.Subscriptions.SendChanges();
            agent.Checkpoints.Run(budget);
            agent.Monitor.TellIfDue(agent.Roster.All.Count, agent.Leases.ById.Count);
            agent.Callbacks.RunDue();
        }

        private void Handle(object next, Budget budget)
        {
            switch (next)
            {
                case Connection connection when isRunning:
                    session.Connection = connection;
                    break;
                case Joined joined when isRunning:
                    session.Join(joined);
                    agent.Monitor.Heard();
                    break;
                case DeclaredDead:
                    // The sidecar has dropped what it had. A spawn that crossed this event is its next incarnation's, or is rejected.
                    Die();
                    break;
                case Draining:
                    agent.Checkpoints.MarkAll(agent.Roster.All);
                    break;
                case Stopped:
                    Stop();
                    break;
                case Disconnected end:
                    OnDisconnected(end);
                    break;
                case Done or Failed:
                case not null when isRunning:
                    agent.Dispatch(next, budget);
                    break;
            }
        }

        private void Drain()
        {
            isDraining = true;
            if (!session.IsMember) Stop();
            agent.Checkpoints.MarkAll(agent.Roster.All);
            agent.Checkpoints.AfterMarked(() => session.Send(new Drain()));
        }

        private void Stop()
        {
            isRunning = false;
            if (session.Connection == null) connector.Dispose();
            Leave(TimeSpan.FromSeconds(10), null);
        }

        /// <summary>Sends every change and the last frame. Returns the keys of the entities that cannot be saved.</summary>
        private List<string> Leave(TimeSpan patience, Exception? cause)
        {
            if (!hasLeft)
            {
                hasLeft = true;
                agent.Checkpoints.MarkAll(agent.Roster.All);
                agent.Checkpoints.SendMarked();
                session.Send(new Leave { PatienceMs = patience.ToMillis(), Failure = cause == null ? null : Limits.Fit($"{cause.GetType().Name}: {cause.Message}") });
                session.Connection?.Flush();
                awaitsClosing = session.Connection != null;
                session.End();
                (session.Connection, isRunning) = (null, false);
            }

            return agent.Saves.Failing().Select(entity => entity.Key).ToList();
        }

        private IEnumerable<string> AwaitClosing(TimeSpan deadline)
        {
            while (awaitsClosing && Clock.Now < deadline && inbox.Take(deadline - Clock.Now) is var next)
            {
                if (next is Done or Failed or Disconnected) Handle(next, Budget.Unlimited);
            }

            return farewell?.Unsaved ?? agent.Roster.All.Where(entity => entity.IsStored).Select(entity => entity.Key);
        }

        private void OnDisconnected(Disconnected end)
        {
            (session.Connection, awaitsClosing) = (null, false);
            agent.Monitor.Disconnected();
            if (hasLeft)
            {
                if (end.Closing?.Cause == ClosingCause.Left) farewell = end.Closing;
                connector.Dispose();
                agent.Calls.InterruptAll("the worker has left");
                return;
            }

            foreach (Entities.HeldEntity entity in agent.Roster.All.ToList()) agent.Roster.Drop(entity, DepartureKind.DeclaredDead);
            foreach (string id in agent.Leases.ById.Keys.ToList()) agent.Leases.Lose(id);
            agent.Callbacks.Post(agent.Subscriptions.Disconnected);
            agent.Callbacks.Post(() => agent.Calls.InterruptAll(end.Why));
            if (session.IsMember) Die();
            if (end.Refusal != null) agent.Callbacks.Report("joining", end.Refusal);
            if (end.Refusal != null || isDraining) Stop();
            else connector.Rejoin();
        }

        private void Die()
        {
            session.End();
            session.Deaths++;
            foreach (Watch watch in agent.Subscriptions.All.OfType<Watch>()) watch.OnDeclaredDead();
            agent.Callbacks.Post(() => agent.Callbacks.Raise(agent.Events.DeclaredDead));
        }
    }
}
