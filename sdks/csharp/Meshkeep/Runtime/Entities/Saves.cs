using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading;
using Meshkeep.Game;
using Meshkeep.Link;
using Meshkeep.Protocol;

namespace Meshkeep.Entities
{
    /// <summary>Sends what differs between an object and the sidecar's copy. That makes no garbage, unless its state changes in size.</summary>
    internal sealed class Saves
    {
        private readonly Update update = new() { Content = new Content() };
        private readonly Pose pose = new();
        private readonly Vec3 velocity = new();
        private readonly HashSet<HeldEntity> failing = new();
        private readonly Session session;
        private readonly Callbacks callbacks;
        private readonly GameEvents events;
        private readonly Action<string> log;
        private long failures;

        internal Saves(Session session, Callbacks callbacks, GameEvents events, Action<string> log) =>
            (this.session, this.callbacks, this.events, this.log) = (session, callbacks, events, log);

        internal long Failures => Interlocked.Read(ref failures);

        /// <summary>The entities whose last change could not be sent.</summary>
        internal List<HeldEntity> Failing()
        {
            failing.RemoveWhere(entity => entity.IsGone);
            return failing.ToList();
        }

        internal void SendIfChanged(HeldEntity entity, bool withFields)
        {
            if (!entity.IsStored || entity.IsGone) return;
            try
            {
                LocalPose now = entity.Type.PoseOf(entity.Object);
                Vector3 speed = entity.Type.VelocityOf(entity.Object);
                string? name = withFields ? entity.Type.NameOf(entity.Object) : entity.SentName;
                ValueList values = withFields ? entity.Type.ValuesOf(entity.Object, session.MaxStateBytes) : default;
                if (withFields && failing.Count > 0) failing.Remove(entity);

                Content content = update.Content;
                (velocity.X, velocity.Y, velocity.Z) = (speed.X, speed.Y, speed.Z);
                content.Values = entity.HasSent(values) ? default : values;
                content.Pose = now == entity.SentPose ? null : pose.Set(now);
                content.Velocity = speed == entity.SentVelocity ? null : velocity;
                content.Name = name == entity.SentName ? null : name;
                if (content is { Values: { Encoded: { IsEmpty: true } }, Pose: null, Velocity: null, Name: null }) return;
                update.Entity = entity.Id;
                session.Send(update);
                entity.Sent(content);
            }
            catch (Exception e)
            {
                Fail(entity, e);
            }
        }

        /// <summary>All of an entity's content. If it cannot be saved, that is the caller's mistake.</summary>
        internal Content Capture(HeldEntity entity)
        {
            try
            {
                return entity.Type.ContentOf(entity.Object, session.MaxStateBytes);
            }
            catch (Exception e)
            {
                throw StateException.At("cannot save " + entity.Key, e);
            }
        }

        /// <summary>The content of an entity that leaves whether or not it can be saved.</summary>
        internal Content CaptureLast(HeldEntity entity)
        {
            try
            {
                Content content = entity.Type.ContentOf(entity.Object, session.MaxStateBytes);
                if (entity.HasSent(content.Values)) content.Values = default;
                return content;
            }
            catch (Exception e)
            {
                Fail(entity, e);
                return new Content();
            }
        }

        /// <summary>Tells the game, once until the entity saves again.</summary>
        internal void Fail(HeldEntity entity, Exception cause)
        {
            if (!failing.Add(entity)) return;
            // Entities that left while they were failing would otherwise pile up.
            if (Interlocked.Increment(ref failures) % 1024 == 0) failing.RemoveWhere(other => other.IsGone);
            StateException why = StateException.At("cannot save " + entity.Key, cause);
            log(why.Message + "; its last good save stands");
            callbacks.Post(() => callbacks.Raise(events.SaveFailed, entity.Key, entity.Object, why));
        }
    }
}
