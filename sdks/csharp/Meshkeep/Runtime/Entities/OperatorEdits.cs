using System;
using System.Collections.Generic;
using System.Linq;
using Meshkeep.Game;
using Meshkeep.Link;
using Meshkeep.Protocol;

namespace Meshkeep.Entities
{
    /// <summary>Makes an operator's change to an object in play.</summary>
    internal sealed class OperatorEdits
    {
        private readonly Session session;
        private readonly Roster roster;
        private readonly Saves saves;
        private readonly Checkpoints checkpoints;
        private readonly AtomicSaves atomicSaves;
        private readonly Callbacks callbacks;
        private readonly GameEvents events;

        internal OperatorEdits(Session session, Roster roster, Saves saves, Checkpoints checkpoints, AtomicSaves atomicSaves, Callbacks callbacks, GameEvents events) =>
            (this.session, this.roster, this.saves, this.checkpoints, this.atomicSaves, this.callbacks, this.events) = (session, roster, saves, checkpoints, atomicSaves, callbacks, events);

        internal void On(Edit edit)
        {
            var answer = new Edited { Edit = edit.Id, Outcome = EditOutcome.NotHere, Content = new Content() };
            HeldEntity? entity = roster.WithId(edit.Entity);
            if (entity != null) Attempt(edit, entity, answer);
            session.Send(answer);
            if (answer.Outcome == EditOutcome.Failed && !answer.Content.Values.Encoded.IsEmpty) atomicSaves.PutBack(entity!, answer.Content);
            if (answer.Outcome != EditOutcome.Applied) return;
            entity!.SentMotion(edit.Pose, edit.Velocity);
            entity.ForgetSentValues();
            checkpoints.Mark(entity);
            var fields = edit.Fields.Select(change => entity.Type.State.Fields[change.Field].Name).ToList();
            callbacks.Raise(events.Edited, entity.Key, entity.Object, new OperatorEdit(entity.Key, fields, edit.Pose != null || edit.Velocity != null, edit.By, edit.Reason));
        }

        private void Attempt(Edit edit, HeldEntity entity, Edited answer)
        {
            try
            {
                answer.Content = saves.Capture(entity);
                entity.Sent(answer.Content);
                List<ReadOnlyMemory<byte>> present = answer.Content.Values.Split();
                answer.Outcome = EditOutcome.Differs;
                if (edit.Fields.Any(change => change.Before != null && !present[change.Field].Span.SequenceEqual(change.Before))) return;
                var values = new ReadOnlyMemory<byte>[present.Count];
                foreach (FieldEdit change in edit.Fields) values[change.Field] = change.After;
                entity.Type.State.Load(entity.Object, values);
                entity.Type.SetMotion(entity.Object, edit.Pose, edit.Velocity);
                answer.Outcome = EditOutcome.Applied;
            }
            catch (Exception e)
            {
                entity.ForgetSentValues();
                (answer.Outcome, answer.Why) = (EditOutcome.Failed, Limits.Fit(e.Message));
            }
        }
    }
}
