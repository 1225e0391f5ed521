using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Meshkeep.Game;
using Meshkeep.Link;
using Meshkeep.Protocol;
using Meshkeep.Types;

namespace Meshkeep.Entities
{
    /// <summary>Runs a game's mutation, and sends its outcome as one command, or else puts everything back.</summary>
    internal sealed class AtomicSaves
    {
        private readonly Session session;
        private readonly Calls calls;
        private readonly TypeRegistry types;
        private readonly Roster roster;
        private readonly Saves saves;
        private readonly Placement placement;
        private readonly Departures departures;
        private readonly ThreadGuard guard;
        private readonly Action<string> log;

        internal AtomicSaves(
            Session session, Calls calls, TypeRegistry types, Roster roster, Saves saves, Placement placement, Departures departures, ThreadGuard guard, Action<string> log)
        {
            (this.session, this.calls, this.types, this.roster, this.saves) = (session, calls, types, roster, saves);
            (this.placement, this.departures, this.guard, this.log) = (placement, departures, guard, log);
        }

        internal Mutation Begin(IEnumerable<HeldEntity> members) =>
            new(members.Distinct().Select(member => (member, saves.Capture(member))).ToList(), session, types, roster, placement);

        /// <summary>If the sidecar cannot apply what follows, it puts the entity back as it last had it.</summary>
        internal void KeepEarlierChanges(HeldEntity entity) => saves.SendIfChanged(entity, true);

        internal Task Together(string id, IEnumerable<object> members, Action<AtomicSave> code)
        {
            Mutation mutation = Begin(members.Select(roster.Require));
            foreach ((HeldEntity member, _) in mutation.Members) KeepEarlierChanges(member);
            Task stored;
            try
            {
                List<Update> updates = Run(mutation, () => code(new AtomicSave(mutation)));
                Limits.AtMost(mutation.EntitiesWritten, Limits.MaxMembers, "entities in one atomic save");
                stored = calls.Write(new Together { Id = id, Members = updates, Effects = mutation.Effects });
                Commit(mutation, updates);
            }
            catch
            {
                Undo(mutation);
                throw;
            }

            return stored;
        }

        /// <summary>Runs the game's code, and returns the members as it left them. The caller then commits or undoes.</summary>
        internal List<Update> Run(Mutation mutation, Action code, Func<bool>? isRefused = null)
        {
            guard.IsMutating = true;
            try
            {
                code();
            }
            finally
            {
                guard.IsMutating = false;
                mutation.IsOver = true;
            }

            if (isRefused?.Invoke() == true) return new List<Update>();
            foreach ((HeldEntity entity, Spawn spawn) in mutation.Spawned) spawn.Content = saves.Capture(entity);
            var updates = mutation.Members.Select(member => new Update { Entity = member.Entity.Id, Content = ContentAfter(mutation, member) }).ToList();
            // Riders are set down as they are now. Those that the mutation has changed must not be sent ahead of it.
            foreach (HeldEntity entity in mutation.Destroyed.Where(entity => entity.Type.Declared.Carrier).SelectMany(entity => roster.CargoOf(entity).Append(entity)))
            {
                if (!mutation.Involves(entity)) saves.SendIfChanged(entity, true);
            }

            return updates;
        }

        internal void Commit(Mutation mutation, List<Update> updates)
        {
            for (int i = 0; i < updates.Count; i++) mutation.Members[i].Entity.Sent(updates[i].Content);
            foreach ((HeldEntity entity, Spawn spawn) in mutation.Spawned) entity.Sent(spawn.Content);
            foreach (HeldEntity entity in mutation.Destroyed) roster.Drop(entity, DepartureKind.Destroyed);
        }

        /// <param name="mutation">What failed.</param>
        /// <param name="beforeAbandoning">Runs if a member cannot be put back, before its earlier state is sent.</param>
        internal void Undo(Mutation mutation, Action? beforeAbandoning = null)
        {
            foreach ((HeldEntity entity, _) in mutation.Spawned) roster.Remove(entity);
            foreach ((HeldEntity entity, Content before) in mutation.Members) PutBack(entity, before, beforeAbandoning);
        }

        internal void PutBack(HeldEntity entity, Content before, Action? beforeAbandoning = null)
        {
            try
            {
                entity.Type.State.PutBack(entity.Object, before.Values);
                entity.Type.SetMotion(entity.Object, before.Pose, before.Velocity);
            }
            catch (Exception e)
            {
                log($"{entity.Key} cannot be put back as it was before a change failed, so it is unloaded: {e.Message}");
                beforeAbandoning?.Invoke();
                departures.Abandon(entity, before);
            }
        }

        private Content ContentAfter(Mutation mutation, (HeldEntity Entity, Content Before) member) =>
            mutation.Destroyed.Contains(member.Entity) && !member.Entity.Type.Declared.Carrier ? member.Before : saves.Capture(member.Entity);
    }
}
