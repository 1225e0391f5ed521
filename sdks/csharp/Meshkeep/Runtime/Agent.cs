using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using Meshkeep.Containers;
using Meshkeep.Entities;
using Meshkeep.Game;
using Meshkeep.Link;
using Meshkeep.Protocol;
using Meshkeep.Types;

namespace Meshkeep
{
    /// <summary>Builds the worker's parts, each with only the ones that it uses, and brings each event to its part.</summary>
    internal sealed class Agent
    {
        private readonly Arrivals arrivals;
        private readonly OperatorEdits edits;
        private readonly Deliveries deliveries;

        internal Agent(WorkerOptions options)
        {
            Log = options.Log;
            Types = new TypeRegistry(options.Types, options.Messages);
            Callbacks = new Callbacks(options.OnError ?? LogError);
            Session = new Session(options.Id, Guard);
            Calls = new Calls(Session, Callbacks, Guard);
            Roster = new Roster(Callbacks, Events, Guard);
            Saves = new Saves(Session, Callbacks, Events, Log);
            Checkpoints = new Checkpoints(Session, Calls, Saves, Types, options);
            var leased = new Dictionary<string, Container>();
            Placement = new Placement(Session, Calls, Types, Roster, Saves, Checkpoints, leased.GetValueOrDefault);
            Claims = new Claims(Session, Calls, Types, Roster, Placement);
            Departures = new Departures(Session, Calls, Roster, Saves);
            AtomicSaves = new AtomicSaves(Session, Calls, Types, Roster, Saves, Placement, Departures, Guard, Log);
            Leases = new Leases(leased, Session, Calls, AtomicSaves, Callbacks, Events, Guard);
            Subscriptions = new Subscriptions(Session, Calls, Guard);
            Monitor = new HealthMonitor(Session, Checkpoints, Saves, Callbacks, Events);
            arrivals = new Arrivals(Session, Calls, Types, Roster, Checkpoints, Callbacks, Events);
            edits = new OperatorEdits(Session, Roster, Saves, Checkpoints, AtomicSaves, Callbacks, Events);
            deliveries = new Deliveries(Session, Calls, Types, Roster, AtomicSaves, Callbacks);
        }

        internal ThreadGuard Guard { get; } = new();
        internal GameEvents Events { get; } = new();
        internal Action<string> Log { get; }
        internal TypeRegistry Types { get; }
        internal Callbacks Callbacks { get; }
        internal Session Session { get; }
        internal Calls Calls { get; }
        internal Roster Roster { get; }
        internal Saves Saves { get; }
        internal Checkpoints Checkpoints { get; }
        internal Placement Placement { get; }
        internal Claims Claims { get; }
        internal Departures Departures { get; }
        internal AtomicSaves AtomicSaves { get; }
        internal Leases Leases { get; }
        internal Subscriptions Subscriptions { get; }
        internal HealthMonitor Monitor { get; }

        /// <summary>Takes any event but those about the membership itself.</summary>
        internal void Dispatch(object next, Budget budget)
        {
            switch (next)
            {
                case Done done: Calls.On(done); break;
                case Failed failed: Calls.On(failed); break;
                case Arrived arrived: arrivals.On(arrived); break;
                case Recall recall: Departures.On(recall); break;
                case Left left: Departures.On(left); break;
                case Placed placed: Placement.On(placed); break;
                case Edit edit: edits.On(edit); break;
                case Deliver delivery: deliveries.On(delivery, budget); break;
                case ContainerGained gained: Leases.On(gained); break;
                case ContainerReady ready: Leases.On(ready); break;
                case ContainerLost lost: Leases.Lose(lost.Id); break;
                case Seed seed: TakeTurn(seed.Call, new Seeded { Seeding = seed.Call, Failure = "it was cancelled" }); break;
                case Compute compute: TakeTurn(compute.Call, new Computed { Computing = compute.Call, Failure = "it was cancelled" }); break;
                case Seen seen: (Subscriptions.Find(seen.Watch) as Watch)?.On(seen); break;
                case Gone gone: (Subscriptions.Find(gone.Watch) as Watch)?.Remove(gone.Key, (GoneCause)gone.Why); break;
                case WatchReady ready: (Subscriptions.Find(ready.Watch) as Watch)?.OnReady(); break;
                case Trouble trouble: On(trouble); break;
                case Protocol.Health health: Monitor.On(health); break;
            }
        }

        private void TakeTurn(long call, object refusal)
        {
            if (Calls.Find(call)?.OnTurn is { } turn) turn();
            else Session.Send(refusal);
        }

        private void On(Trouble trouble)
        {
            if (trouble.Kind == TroubleKind.SaveFailed)
            {
                if (Roster.WithKey(trouble.Subject) is { } entity) Saves.Fail(entity, new StateException(trouble.Why));
                return;
            }

            bool isRecord = trouble.Kind == TroubleKind.RestoreFailed;
            Log(isRecord
                ? $"cannot restore {trouble.Subject}, so its record stays as it is: {trouble.Why}"
                : $"this build cannot read every {trouble.Subject} that the mesh holds: {trouble.Why}");
            Callbacks.Raise(isRecord ? Events.RestoreFailed : Events.UnreadableType, trouble.Subject, trouble.Subject, trouble.Why);
        }

        private void LogError(string where, Exception thrown)
        {
            Log($"an error in {where}: {thrown}");
            if (thrown is OutOfMemoryException) ExceptionDispatchInfo.Throw(thrown);
        }
    }
}
