using System;
using System.Numerics;
using Meshkeep.Protocol;
using Meshkeep.State;
using Meshkeep.Types;

namespace Meshkeep
{
    /// <summary>An <see cref="EntityType"/> with its class. Each method changes it and returns it, until a worker has been given it.</summary>
    public sealed class EntityType<T> : EntityType
        where T : class
    {
        internal EntityType(string name, Lifetime lifetime, Func<T>? factory)
            : base(new TypeDefinition(name, lifetime, typeof(T), factory))
        {
        }

        /// <summary>Saves the pose, which is relative to the entity's container or carrier.</summary>
        public EntityType<T> Pose(Func<T, LocalPose> get, Action<T, LocalPose> set) =>
            With(type => (type.GetPose, type.SetPose) = (entity => get((T)entity), (entity, pose) => set((T)entity, pose)));

        /// <summary>Saves the velocity.</summary>
        public EntityType<T> Velocity(Func<T, Vector3> get, Action<T, Vector3> set) =>
            With(type => (type.GetVelocity, type.SetVelocity) = (entity => get((T)entity), (entity, velocity) => set((T)entity, velocity)));

        /// <summary>Saves a name for people, which tools and the dashboard show.</summary>
        public EntityType<T> DisplayName(Func<T, string> get) => With(type => type.GetName = entity => get((T)entity));

        /// <summary>Saves a value under exactly this name. Where a record lacks it, the value stays as the factory left it.</summary>
        public EntityType<T> Field<TValue>(string name, Func<T, TValue> get, Action<T, TValue> set, Codec<TValue>? codec = null) =>
            With(type => type.State.Add(MemberOf(name, get, set, codec)));

        /// <summary>A value that travels through handovers and is never stored.</summary>
        public EntityType<T> HandoverOnly<TValue>(string name, Func<T, TValue> get, Action<T, TValue> set, Codec<TValue>? codec = null) =>
            With(type => type.Travelling.Add(MemberOf(name, get, set, codec)));

        /// <summary>State in a layout of your own, as the entry <c>name#state</c>. The reader must read all of it.</summary>
        public EntityType<T> CustomState(string name, Action<T, StateWriter> write, Action<T, StateReader> read) =>
            With(type => type.State.Add(new CustomMember(name + "#state", (entity, to) => write((T)entity, to), (entity, from) => read((T)entity, from))));

        /// <summary>Has the store keep an index of a path with one value, as a query names it: <c>stats.level</c>. A type may have eight.</summary>
        public EntityType<T> Indexed(string field) => With(type => type.Declared.Indexed.Add(field));

        /// <summary>Handles a message, inside <see cref="Worker.Poll()"/> on whichever worker has the recipient.</summary>
        public EntityType<T> On<TBody>(MessageType<TBody> message, Action<T, TBody, Handling> handler) =>
            message.Answer == null
                ? With(type => type.AddHandler(type.Handlers, message, HandlerOf(handler)))
                : throw new ArgumentException($"{message} has an answer; handle it with Answer");

        /// <summary>Handles a question, and answers it.</summary>
        public EntityType<T> Answer<TBody, TAnswer>(Question<TBody, TAnswer> question, Func<T, TBody, Handling, TAnswer> handler) =>
            With(type => type.AddHandler(type.Handlers, question, (entity, body, tx) => handler((T)entity, (TBody)body, tx)));

        /// <summary>Takes back a message that an entity of this type has sent, and that took no effect.</summary>
        public EntityType<T> OnReturned<TBody>(MessageType<TBody> message, Action<T, TBody, ReturnedMessage> handler) =>
            With(type => type.AddHandler(type.ReturnHandlers, message, HandlerOf(handler)));

        /// <summary>For a type that is loaded on demand: how long one stays without a message or a save. The default is a minute.</summary>
        public EntityType<T> IdleAfter(TimeSpan time) => With(type => type.Declared.IdleAfterMs = Limits.Positive(time, "idle time").ToMillis());

        /// <summary>Other entities may ride in it.</summary>
        public EntityType<T> Carrier() => With(type => type.Declared.Carrier = true);

        /// <summary>The server steers it, which the planner weighs and its record says.</summary>
        public EntityType<T> ServerDriven() => With(type => type.Declared.Load = Load.ServerDriven);

        /// <summary>It costs the planner as much as a bot.</summary>
        public EntityType<T> Bot() => With(type => type.Declared.Load = Load.Bot);

        /// <summary>Its entities start in this cohesion group, however they come to a worker.</summary>
        public EntityType<T> CohesionGroup(uint group) => With(type => type.Declared.Group = group);

        /// <summary>A number from 0 to 65534, by which a record without a type name is restored.</summary>
        public EntityType<T> Id(ushort typeId) => With(type => type.Declared.Id = typeId);

        /// <summary>Also restores the records that were saved under an earlier name of this type.</summary>
        public EntityType<T> Formerly(string name) => With(type => type.Declared.Formerly.Add(Limits.Key(name, "type name")));

        /// <summary>A member has another name now. Builds with either name read each other's records.</summary>
        public EntityType<T> Renamed(string from, string to) => With(type => type.Evolution.Renamed.Add((from, to)));

        /// <summary>A member is gone, and no new one has taken its place. Its stored value is kept all the same.</summary>
        public EntityType<T> Removed(string field) => With(type => type.Evolution.Removed.Add(field));

        /// <summary>Raise it for a change that stored values cannot follow by themselves, such as from a number to a text.</summary>
        public EntityType<T> Version(int current) => With(type => type.Evolution.Version = current);

        /// <summary>Turns the state of one version into that of the next. It runs on a background thread, and must have no side effects.</summary>
        public EntityType<T> Upgrade(int fromVersion, Action<OldState> step) => With(type => type.Evolution.AddStep(fromVersion, fromVersion + 1, step));

        /// <summary>Undoes the upgrade from a version, so that entities can go to a build of that version while one is in the mesh.</summary>
        public EntityType<T> Downgrade(int toVersion, Action<OldState> step) => With(type => type.Evolution.AddStep(toVersion + 1, toVersion, step));

        /// <summary>In place of <see cref="WorkerOptions.SaveEvery"/>.</summary>
        public EntityType<T> SaveEvery(TimeSpan interval) => With(type => type.Declared.SaveEveryMs = WorkerOptions.SaveInterval(interval));

        /// <summary>In place of <see cref="WorkerOptions.PoseEvery"/>.</summary>
        public EntityType<T> PoseEvery(TimeSpan interval) => With(type => type.PoseEvery = Limits.Positive(interval, "pose interval"));

        /// <summary>In place of <see cref="WorkerOptions.CheckEvery"/>.</summary>
        public EntityType<T> CheckEvery(TimeSpan interval) => With(type => type.CheckEvery = Limits.Positive(interval, "check interval"));

        /// <summary>How far an entity must move or turn to be saved for that alone: 0.25 m or 5 degrees by default.</summary>
        public EntityType<T> PoseThreshold(double metres, double degrees) =>
            metres >= 0 && degrees is >= 0 and <= 180
                ? With(type => (type.Metres, type.Degrees) = (metres, degrees))
                : throw new ArgumentException($"the pose threshold needs 0 m or more and 0 to 180 degrees, not {metres} and {degrees}");

        private static Member<TValue> MemberOf<TValue>(string name, Func<T, TValue> get, Action<T, TValue> set, Codec<TValue>? codec) =>
            new(name, codec ?? Codecs.For<TValue>(), entity => get((T)entity), (entity, value) => set((T)entity, value));

        private static Handler HandlerOf<TBody, THandling>(Action<T, TBody, THandling> handler)
            where THandling : Handling
        {
            Limits.Synchronous(handler, "a handler");
            return (entity, body, tx) =>
            {
                handler((T)entity, (TBody)body, (THandling)tx);
                return null;
            };
        }

        private EntityType<T> With(Action<TypeDefinition> change)
        {
            if (Definition.IsInUse) throw new InvalidOperationException($"a worker has the type {Name} already, so it cannot be changed");
            change(Definition);
            return this;
        }
    }
}
