using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Meshkeep.Link;
using Meshkeep.Protocol;
using Meshkeep.Types;

namespace Meshkeep.Entities
{
    /// <summary>Asks for entities by key.</summary>
    internal sealed class Claims
    {
        private readonly Session session;
        private readonly Calls calls;
        private readonly TypeRegistry types;
        private readonly Roster roster;
        private readonly Placement placement;
        private readonly List<ReservedKey> reserved = new();

        internal Claims(Session session, Calls calls, TypeRegistry types, Roster roster, Placement placement) =>
            (this.session, this.calls, this.types, this.roster, this.placement) = (session, calls, types, roster, placement);

        internal Task<T> Claim<T>(TypeDefinition type, string key, object? ifNew, Place? placeIfNew, CancellationToken cancel)
        {
            object entity = ifNew ?? type.Create();
            if (roster.Of(entity) is { } held) throw new ArgumentException($"this {type.Name} is held already, as {held.Key}; use ClaimOntoAsync");
            Claim claim = ClaimOf(type, key, entity);
            if (placeIfNew != null) claim.PlaceIfNew = placement.Resolve(type, placeIfNew).Target;
            return AskForOne<T>(claim, entity, cancel);
        }

        internal Task<T> ClaimOnto<T>(TypeDefinition type, string key, object pawn, bool keepPose, CancellationToken cancel)
        {
            HeldEntity? spawned = roster.Of(pawn);
            if (spawned != null && spawned.Type.Declared.Carrier && spawned.Key != key)
                throw new ArgumentException($"{spawned.Key} is a carrier, and its cargo is stored under that key; claim before you spawn it");
            Claim claim = ClaimOf(type, key, pawn);
            (claim.Onto, claim.Pawn, claim.KeepPose) = (true, spawned?.Id ?? 0, keepPose);
            return AskForOne<T>(claim, pawn, cancel);
        }

        internal Task<T> Unstow<T>(TypeDefinition type, string key, Place place, CancellationToken cancel) =>
            AskForOne<T>(new Unstow { Type = types.PositionOf(type), Key = Limits.Key(key, "key"), Place = placement.Resolve(type, place).Target }, null, cancel);

        internal Task<T> Bind<T>(TypeDefinition type, uint sceneId, object entity, Container container)
        {
            var bind = new Bind
            {
                Type = types.PositionOf(type),
                SceneId = sceneId,
                Container = container.Id,
                IfNew = type.ContentOf(type.Covered(entity), session.MaxStateBytes),
                Bound = roster.Of(entity)?.Id ?? 0,
            };
            return AskForOne<T>(bind, entity, default);
        }

        internal Task<IReadOnlyList<T>> ClaimAll<T>(IEnumerable<EntityKey> keys, CancellationToken cancel)
        {
            var typed = keys.Select(key => new TypedKey { Type = types.PositionOf(types.Of(typeof(T), key.Type)), Key = Limits.Key(key.Key, "key") }).ToList();
            Limits.AtMost(typed.Count, Limits.MaxMembers, "keys");
            return calls.Ask<IReadOnlyList<T>>(new ClaimAll { Keys = typed }, Objects<T>, cancel);
        }

        internal Task<ReservedKey> Reserve(string key, CancellationToken cancel)
        {
            var reservation = new ReservedKey(Limits.Key(key, "key"));
            var promise = calls.Promise<ReservedKey>(cancel);
            Call call = Calls.For(promise, _ =>
            {
                reservation.IsOpen = true;
                reserved.Add(reservation);
                return reservation;
            });
            calls.Ask(new Reserve { Key = key }, call, promise, cancel);
            reservation.Call = call.Id;
            return promise.Task;
        }

        /// <summary>Gives up the keys that earlier polls have reserved.</summary>
        internal void CloseReservations()
        {
            foreach (ReservedKey reservation in reserved)
            {
                reservation.IsOpen = false;
                session.Send(new Close { Id = reservation.Call });
            }

            reserved.Clear();
        }

        private Claim ClaimOf(TypeDefinition type, string key, object entity) => new()
        {
            Type = types.PositionOf(type),
            Key = Limits.Key(key, "key"),
            IfNew = type.ContentOf(type.Covered(entity), session.MaxStateBytes),
            PlaceIfNew = new Protocol.Place(),
        };

        private Task<T> AskForOne<T>(object request, object? onto, CancellationToken cancel)
        {
            var promise = calls.Promise<T>(cancel);
            Call call = Calls.For(promise, result => Objects<T>(result)[0]);
            call.Onto = onto;
            calls.Ask(request, call, promise, cancel);
            return promise.Task;
        }

        private List<T> Objects<T>(object? result) =>
            ((Protocol.Entities)result!).Ids
                .Select(id => (T)(roster.WithId(id)?.Object ?? throw new MeshException(MeshError.Failed, "the entity came, and the game could not take it or has let it go")))
                .ToList();
    }
}
