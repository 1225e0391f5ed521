using System;
using System.Collections.Generic;
using Meshkeep.Game;
using Meshkeep.Link;
using Meshkeep.Protocol;
using Meshkeep.Types;

namespace Meshkeep.Entities
{
    /// <summary>Runs an entity's handlers, and tells the sidecar what each did.</summary>
    internal sealed class Deliveries
    {
        // Each outcome has the whole state, so a large entity takes fewer messages at once. The others come again.
        private const int MaxBatchBytes = 1 << 20;
        private const int MaxBatchElements = 1 << 14;

        private readonly StateWriter scale = new();
        private readonly Session session;
        private readonly Calls calls;
        private readonly TypeRegistry types;
        private readonly Roster roster;
        private readonly AtomicSaves atomicSaves;
        private readonly Callbacks callbacks;

        internal Deliveries(Session session, Calls calls, TypeRegistry types, Roster roster, AtomicSaves atomicSaves, Callbacks callbacks) =>
            (this.session, this.calls, this.types, this.roster, this.atomicSaves, this.callbacks) = (session, calls, types, roster, atomicSaves, callbacks);

        internal void On(Deliver delivery, Budget budget)
        {
            var batch = new Batch(delivery.Entity);
            if (roster.WithId(delivery.Entity) is { } entity)
            {
                atomicSaves.KeepEarlierChanges(entity);
                foreach (Mail mail in delivery.Messages)
                {
                    if (!budget.AllowsStep() || batch.IsSent || batch.IsFull || !Handle(entity, mail, batch)) break;
                }
            }

            Send(batch);
        }

        /// <summary>False if the batch must end here.</summary>
        private bool Handle(HeldEntity entity, Mail mail, Batch batch)
        {
            MessageType type = types.Messages[mail.Type];
            Mutation? mutation = null;
            try
            {
                object body = type.Body.Decode(mail.Body);
                mutation = atomicSaves.Begin(new[] { entity });
                Handling tx = mail.Returned == null ? new Handling(mutation, entity.Key, mail) : new ReturnedMessage(mutation, entity.Key, mail);
                Handler handler = (mail.Returned == null ? entity.Type.Handlers : entity.Type.ReturnHandlers)[type];
                object? answer = null;
                List<Update> updates = atomicSaves.Run(mutation, () => answer = handler(entity.Object, body, tx), () => tx.Refusal != null);
                if (tx.Refusal != null)
                {
                    batch.Handled.Outcomes.Add(new Refused { Why = Limits.Fit(tx.Refusal) });
                    atomicSaves.Undo(mutation, () => Send(batch));
                    return true;
                }

                var ran = new Ran { Content = updates[0].Content, Effects = mutation.Effects };
                if (type.Answer != null && mail.Returned == null) ran.Answer = type.Answer.Encode(answer);
                batch.Add(ran, tx.AfterSaveActions, scale);
                atomicSaves.Commit(mutation, updates);
                // A later handler could destroy what this one has spawned, and send its state ahead of the batch.
                return mutation.Spawned.Count == 0 && mutation.Destroyed.Count == 0;
            }
            catch (Exception e)
            {
                callbacks.Report($"the handler of {type} on {entity.Key}", e);
                batch.Handled.Outcomes.Add(new Threw { Why = Limits.Fit($"{e.GetType().Name}: {e.Message}") });
                if (mutation != null) atomicSaves.Undo(mutation, () => Send(batch));
                return false;
            }
        }

        private void Send(Batch batch)
        {
            if (batch.IsSent) return;
            batch.IsSent = true;
            if (batch.AfterSave.Count == 0) session.Send(batch.Handled);
            else calls.Tell("the save of a handler", batch.Handled, () => batch.AfterSave.ForEach(action => callbacks.Run("AfterSave", action)));
        }

        /// <summary>The outcomes for one entity that are not sent yet.</summary>
        private sealed class Batch
        {
            private int bytes;
            private int elements;

            internal Batch(long entity) => Handled = new Handled { Entity = entity };

            internal Handled Handled { get; }

            internal List<Action> AfterSave { get; } = new();

            internal bool IsFull => bytes > MaxBatchBytes || elements > MaxBatchElements;

            internal bool IsSent { get; set; }

            /// <summary>Throws if the frame would be too large, while the handler can still be undone.</summary>
            internal void Add(Ran ran, List<Action> afterSave, StateWriter scale)
            {
                (scale.Length, scale.Elements) = (0, 0);
                ran.Write(scale);
                bytes += Limits.AtMost(scale.Length, Connection.MaxFrameBytes - (2 * MaxBatchBytes), "bytes in the save of one handler");
                elements += Limits.AtMost(scale.Elements, Connection.MaxFrameElements - (2 * MaxBatchElements), "values in the save of one handler");
                Handled.Outcomes.Add(ran);
                AfterSave.AddRange(afterSave);
            }
        }
    }
}
