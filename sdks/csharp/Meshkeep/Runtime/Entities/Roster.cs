using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Meshkeep.Game;

namespace Meshkeep.Entities
{
    /// <summary>The entities that the worker holds, and what became of those that it lost.</summary>
    internal sealed class Roster
    {
        private readonly Dictionary<object, HeldEntity> byObject = new(new Identity());
        private readonly Dictionary<long, HeldEntity> byId = new();
        private readonly Dictionary<string, HeldEntity> byKey = new();
        private readonly Dictionary<string, HashSet<HeldEntity>> byCarrier = new();
        private readonly HashSet<object> leaving = new(new Identity());
        private readonly ConditionalWeakTable<object, Departure> lost = new();
        private readonly Callbacks callbacks;
        private readonly GameEvents events;
        private readonly ThreadGuard guard;

        internal Roster(Callbacks callbacks, GameEvents events, ThreadGuard guard) => (this.callbacks, this.events, this.guard) = (callbacks, events, guard);

        internal IReadOnlyCollection<HeldEntity> All => byId.Values;

        internal HeldEntity? Of(object entity) => byObject.GetValueOrDefault(entity);

        internal HeldEntity? WithId(long id) => byId.GetValueOrDefault(id);

        internal HeldEntity? WithKey(string key) => byKey.GetValueOrDefault(key);

        internal HeldEntity Require(object entity) =>
            Of(entity) ?? throw new ArgumentException(lost.TryGetValue(entity, out Departure loss)
                ? $"{loss.Key} has left this worker ({loss.Kind}); drop its object in the Left event"
                : $"this {entity.GetType().Name} is not held by this worker; spawn or claim it first");

        internal HeldEntity RequireStored(object entity) =>
            Require(entity) is { IsStored: true } held ? held : throw new ArgumentException($"{Require(entity).Key} is transient, and has no record");

        /// <summary>How an entity left, if the game could not have known so when it set up the code that runs now.</summary>
        internal Departure? LostInRace(object entity) =>
            Of(entity) == null && (guard.IsPolling || leaving.Contains(entity)) && lost.TryGetValue(entity, out Departure loss) ? loss : null;

        internal bool IsLeaving(object entity) => leaving.Contains(entity);

        internal IEnumerable<HeldEntity> RidersOf(HeldEntity carrier) => byCarrier.GetValueOrDefault(carrier.Key) ?? Enumerable.Empty<HeldEntity>();

        /// <summary>Whatever is aboard, at any depth.</summary>
        internal IEnumerable<HeldEntity> CargoOf(HeldEntity carrier) => RidersOf(carrier).SelectMany(rider => CargoOf(rider).Prepend(rider));

        internal void Add(HeldEntity entity)
        {
            if (Of(entity.Object) is { } twice) throw new ArgumentException($"this {entity.Type.Name} is held already, as {twice.Key}");
            byObject.Add(entity.Object, entity);
            byId.Add(entity.Id, entity);
            byKey[entity.Key] = entity;
            Board(entity);
        }

        internal void SetPlace(HeldEntity entity, Whereabouts place)
        {
            if (entity.IsGone) return;
            Alight(entity);
            entity.Place = place;
            Board(entity);
        }

        internal void SetKey(HeldEntity entity, string key)
        {
            if (entity.IsGone) return;
            Unkey(entity);
            byKey[entity.Key = key] = entity;
        }

        /// <summary>Removes an entity without a word to the game.</summary>
        internal void Remove(HeldEntity entity)
        {
            entity.IsGone = true;
            byObject.Remove(entity.Object);
            byId.Remove(entity.Id);
            Unkey(entity);
            Alight(entity);
        }

        /// <summary>Removes an entity, and tells the game at the next step.</summary>
        internal void Drop(HeldEntity entity, DepartureKind kind, Holder? next = null)
        {
            Remove(entity);
            var why = new Departure(kind, entity.Key, next);
            if (kind is DepartureKind.Released or DepartureKind.Destroyed) lost.Remove(entity.Object);
            else lost.AddOrUpdate(entity.Object, why);
            leaving.Add(entity.Object);
            callbacks.Post(() =>
            {
                leaving.Remove(entity.Object);
                callbacks.Raise(events.Left, why.Key, entity.Object, why);
            });
        }

        private void Unkey(HeldEntity entity)
        {
            if (WithKey(entity.Key) == entity) byKey.Remove(entity.Key);
        }

        private void Board(HeldEntity entity)
        {
            string carrier = entity.Place.CarrierKey;
            if (carrier.Length == 0) return;
            if (!byCarrier.TryGetValue(carrier, out HashSet<HeldEntity> riders)) byCarrier[carrier] = riders = new HashSet<HeldEntity>();
            riders.Add(entity);
        }

        private void Alight(HeldEntity entity)
        {
            string carrier = entity.Place.CarrierKey;
            if (byCarrier.TryGetValue(carrier, out HashSet<HeldEntity> riders) && riders.Remove(entity) && riders.Count == 0) byCarrier.Remove(carrier);
        }

        /// <summary>A game's classes may define equality, as records do, and Unity's does for destroyed objects.</summary>
        private sealed class Identity : IEqualityComparer<object>
        {
            bool IEqualityComparer<object>.Equals(object x, object y) => ReferenceEquals(x, y);

            public int GetHashCode(object obj) => RuntimeHelpers.GetHashCode(obj);
        }
    }
}
