using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Meshkeep.Entities;
using Meshkeep.Protocol;

namespace Meshkeep
{
    // Saving, moving and removing what is here.
    public sealed partial class Worker
    {
        /// <summary>Adds an entity under a generated key, and saves it. Its type is needed only if several have its class.</summary>
        public T Spawn<T>(T entity, Place place, EntityType<T>? type = null)
            where T : class
        {
            agent.Placement.Spawn(entity, place, type);
            return entity;
        }

        /// <summary>Has the entity saved soon. Without this call, the periodic pass finds the change.</summary>
        public void Dirty(object entity) => Mark(entity, true);

        /// <summary>The same for an entity of which only the pose or velocity changed. Its fields are not read.</summary>
        public void DirtyPose(object entity) => Mark(entity, false);

        /// <summary>Saves the entity as it is now, and completes once that survives any crash. The reason shows in its history.</summary>
        public Task SaveNowAsync(object entity, string reason = "")
        {
            if (Refusal(entity) is { } refusal) return refusal;
            HeldEntity held = agent.Roster.RequireStored(entity);
            var save = new SaveNow { Entity = held.Id, Content = agent.Saves.Capture(held), Reason = Limits.Text(reason, "reason") };
            Task stored = agent.Calls.Write(save);
            held.Sent(save.Content);
            return stored;
        }

        /// <summary>Completes when every spawn, delete and change marked <see cref="Dirty"/> so far is saved.</summary>
        public Task FlushAsync() => SaveAll(Array.Empty<HeldEntity>());

        /// <summary>A <see cref="FlushAsync"/> that also finds the changes that were not marked.</summary>
        public Task SaveAllAsync() => SaveAll(agent.Roster.All);

        /// <summary>The same for the entities of one container and their riders.</summary>
        public Task SaveAllAsync(Container container) =>
            SaveAll(agent.Roster.All.Where(entity => entity.Place.ContainerId == container.Id).SelectMany(root => agent.Roster.CargoOf(root).Append(root)));

        /// <summary>
        /// Changes several entities and saves them all or not at all. The mutation runs at once, and may not call the worker. If it throws,
        /// or leaves a member that cannot be saved, the members' saved fields are put back and the call throws.
        /// </summary>
        /// <param name="id">Shows in the history of each member, such as <c>trade:42</c>.</param>
        /// <param name="members">Every entity that the mutation changes; with its spawns and deletes, at most 256.</param>
        /// <param name="mutation">Makes the change.</param>
        public Task TogetherAsync(string id, IEnumerable<object> members, Action<AtomicSave> mutation)
        {
            var all = members.ToList();
            foreach (object member in all)
            {
                if (Refusal(member) is { } refusal) return refusal;
            }

            agent.Session.RequireWriter();
            return agent.AtomicSaves.Together(Limits.Key(id, "atomic save's id"), all, Limits.Synchronous(mutation, "a mutation"));
        }

        /// <summary>
        /// Puts the entity in another place; set its pose for that place first. If another worker has the container, the entity is handed
        /// over with its riders and group. If nobody has or wants it, the entity is saved and unloaded.
        /// </summary>
        public void Move(object entity, Place place)
        {
            if (Acting.Roster.LostInRace(entity) != null) return;
            agent.Session.RequireSender();
            agent.Placement.Move(agent.Roster.Require(entity), place);
        }

        /// <summary>Removes the entity and deletes its record. Whatever is aboard is set down where it stood.</summary>
        public Task DestroyAsync(object entity) => Refusal(entity) ?? agent.Departures.Remove(agent.Roster.Require(entity), Removal.Destroy, DepartureKind.Destroyed);

        /// <summary>Removes the entity with a last save, and keeps its record: a logout. Its riders are set down.</summary>
        public Task ReleaseAsync(object entity) => Refusal(entity) ?? agent.Departures.Remove(agent.Roster.RequireStored(entity), Removal.Release, DepartureKind.Released);

        /// <summary>Puts the entity away with its cargo, until <see cref="UnstowAsync"/>. Players aboard are set down.</summary>
        public Task StowAsync(object entity) => Refusal(entity) ?? agent.Departures.Remove(agent.Roster.RequireStored(entity), Removal.Stow, DepartureKind.Stowed);

        /// <summary>Deletes the entity's record. The entity lives on, and is no longer saved.</summary>
        public Task ForgetAsync(object entity) => Refusal(entity) ?? agent.Departures.Forget(agent.Roster.RequireStored(entity));

        /// <summary>Whether the entity is on this worker.</summary>
        public bool Holds(object entity) => Looking.Roster.Of(entity) != null;

        /// <summary>The entity with a key, if it is on this worker.</summary>
        public object? Find(string key) => Looking.Roster.WithKey(key)?.Object;

        /// <summary>The key of an entity that is on this worker.</summary>
        public string KeyOf(object entity) => Looking.Roster.Require(entity).Key;

        /// <summary>Where an entity is.</summary>
        public Whereabouts PlaceOf(object entity) => Looking.Roster.Require(entity).Place;

        /// <summary>The entities that are directly aboard a carrier.</summary>
        public IReadOnlyList<object> RidersOf(object carrier) => Looking.Roster.RidersOf(agent.Roster.Require(carrier)).Select(rider => rider.Object).ToList();

        /// <summary>The record that a save would write now. The entity's changes are sent for that, as by <see cref="Dirty"/>.</summary>
        public Task<SavedEntity> PreviewAsync(object entity)
        {
            HeldEntity held = Acting.Roster.Require(entity);
            agent.Saves.SendIfChanged(held, true);
            return agent.Calls.Ask(new Preview { Entity = held.Id }, stored => new SavedEntity((Stored)stored!, held.Type), default);
        }

        private void Mark(object entity, bool withFields)
        {
            if (Looking.Roster.Of(entity) is { } held) agent.Checkpoints.Mark(held, withFields);
            else if (!agent.Roster.IsLeaving(entity) && agent.Roster.LostInRace(entity) == null) agent.Roster.Require(entity);
        }

        private Task SaveAll(IEnumerable<HeldEntity> entities)
        {
            agent.Session.RequireWriter();
            agent.Checkpoints.MarkAll(entities);
            return agent.Checkpoints.Flush();
        }

        /// <summary>The failure of a write of an entity that was lost in a race. Null if the write may go ahead.</summary>
        private Task? Refusal(object entity)
        {
            if (Acting.Roster.LostInRace(entity) is { } loss)
                return agent.Calls.Refuse(new MeshException(MeshError.NotHeld, $"the call changed nothing, because {loss.Key} has left this worker ({loss.Kind})"));
            agent.Session.RequireWriter();
            return null;
        }
    }
}
