using System;
using System.Linq;
using Meshkeep.Link;
using Meshkeep.Protocol;
using Meshkeep.Types;

namespace Meshkeep.Entities
{
    /// <summary>Puts entities into places: new ones, and those that move.</summary>
    internal sealed class Placement
    {
        private static readonly Whereabouts Nowhere = new("", "", "", "");

        private readonly Session session;
        private readonly Calls calls;
        private readonly TypeRegistry types;
        private readonly Roster roster;
        private readonly Saves saves;
        private readonly Checkpoints checkpoints;
        private readonly Func<string, Container?> leased;

        internal Placement(Session session, Calls calls, TypeRegistry types, Roster roster, Saves saves, Checkpoints checkpoints, Func<string, Container?> leased) =>
            (this.session, this.calls, this.types, this.roster, this.saves, this.checkpoints, this.leased) = (session, calls, types, roster, saves, checkpoints, leased);

        /// <summary>Adds an entity to the roster. Its command still lacks the content, which an atomic save takes at its end.</summary>
        internal (HeldEntity Held, Spawn Spawn) Create(object entity, Place place, EntityType? named, ReservedKey? reserved)
        {
            TypeDefinition type = types.Of(entity.GetType(), named);
            if (type.Declared.Lifetime == Lifetime.Scene) throw new ArgumentException($"a {type.Name} is a scene's object; bind it");
            (Protocol.Place target, Whereabouts where) = Resolve(type, place);
            long id = session.NextId();
            var held = new HeldEntity(id, reserved?.Key ?? type.Name + ":" + session.NameOf(id), type, type.Covered(entity), where);
            roster.Add(held);
            checkpoints.Add(held);
            return (held, new Spawn { Entity = id, Type = types.PositionOf(type), Place = target, Reservation = reserved?.Call ?? 0 });
        }

        internal void Spawn(object entity, Place place, EntityType? named)
        {
            session.RequireWriter();
            (HeldEntity held, Spawn spawn) = Create(entity, place, named, null);
            try
            {
                spawn.Content = saves.Capture(held);
                session.Send(spawn);
                held.Sent(spawn.Content);
            }
            catch
            {
                roster.Remove(held);
                throw;
            }
        }

        internal void Move(HeldEntity entity, Place place)
        {
            (Protocol.Place target, Whereabouts where) = Resolve(entity.Type, place);
            if (roster.WithKey(where.CarrierKey) is { } carrier && (carrier == entity || roster.CargoOf(entity).Contains(carrier)))
                throw new ArgumentException($"{entity.Key} cannot be aboard itself, or aboard its own cargo");
            Content content = saves.Capture(entity);
            if (entity.HasSent(content.Values)) content.Values = default;
            Whereabouts before = entity.Place;
            calls.Tell("the move of " + entity.Key, new Move { Entity = entity.Id, Content = content, Place = target }, failed: () =>
            {
                if (ReferenceEquals(entity.Place, where)) roster.SetPlace(entity, before);
            });
            entity.Sent(content);
            roster.SetPlace(entity, where);
        }

        /// <summary>A place as the sidecar takes it, and as its record is likely to have it.</summary>
        internal (Protocol.Place Target, Whereabouts Where) Resolve(TypeDefinition type, Place place)
        {
            switch (place.Target)
            {
                case null when type.Declared.Lifetime == Lifetime.InWorld:
                    throw new ArgumentException($"a {type.Name} comes back with its container or carrier, so it needs one");
                case null:
                    return (new Protocol.Place(), Nowhere);
                case Area area when !place.IsAboard:
                    return (new Protocol.Place { Where = area.ToWire() }, new Whereabouts(area.Scope, area.Id, area.Part, ""));
                case string id when !place.IsAboard:
                    Area? known = leased(id)?.Area;
                    return (new Protocol.Place { Where = new InContainer { Id = id } }, new Whereabouts(known?.Scope ?? "", id, known?.Part ?? "", ""));
                default:
                    HeldEntity carrier = roster.Require(place.Target);
                    if (!carrier.Type.Declared.Carrier) throw new ArgumentException($"{carrier.Key} is no carrier; declare its type with Carrier()");
                    return (new Protocol.Place { Where = new Aboard { Carrier = carrier.Id } }, new Whereabouts(carrier.Place.Scope, "", "", carrier.Key));
            }
        }

        internal void On(Placed placed)
        {
            if (roster.WithId(placed.Entity) is not { } entity) return;
            roster.SetPlace(entity, placed.Place.ToPublic());
            if (placed.Pose == null) return;
            session.Send(new PoseTaken { Entity = entity.Id });
            entity.SentMotion(placed.Pose, placed.Velocity);
            try
            {
                entity.Type.SetMotion(entity.Object, placed.Pose, placed.Velocity);
            }
            catch (Exception e)
            {
                saves.Fail(entity, e);
            }
        }
    }
}
