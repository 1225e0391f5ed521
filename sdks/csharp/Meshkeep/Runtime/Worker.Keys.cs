using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Meshkeep.Protocol;

namespace Meshkeep
{
    // Calls about entities that may be anywhere. A cancelled one withdraws its request; if a grant came first, the entity arrives all the same.
    public sealed partial class Worker
    {
        /// <summary>
        /// Brings the entity with this key to this worker: a login. Whoever holds it is made to release it first, so its state is never
        /// stale. A player stays here until it is moved, or follows the carrier that it is aboard.
        /// </summary>
        /// <param name="key">A key of your own, such as <c>player:ada</c>.</param>
        /// <param name="ifNew">The entity if there is no record. By default the type's factory makes it, at once.</param>
        /// <param name="placeIfNew">Where a new one starts. By default it is nowhere.</param>
        /// <param name="type">Needed only if several have the class.</param>
        /// <param name="cancel">Withdraws the claim, which otherwise waits through any outage.</param>
        public Task<T> ClaimAsync<T>(string key, T? ifNew = null, Place? placeIfNew = null, EntityType<T>? type = null, CancellationToken cancel = default)
            where T : class => Acting.Claims.Claim<T>(agent.Types.Of(typeof(T), type), key, ifNew, placeIfNew, cancel);

        /// <summary>
        /// A claim into an object that the game has made, spawned or not. A spawned pawn takes the key in place of its own. With
        /// <paramref name="keepPose"/> it stays where it is, and does not go where its record says.
        /// </summary>
        public Task<T> ClaimOntoAsync<T>(string key, T pawn, bool keepPose = false, EntityType<T>? type = null, CancellationToken cancel = default)
            where T : class => Acting.Claims.ClaimOnto<T>(agent.Types.Of(pawn.GetType(), type), key, pawn, keepPose, cancel);

        /// <summary>Brings a stowed entity to a place, and its cargo after it. Fails if there is no such record.</summary>
        public Task<T> UnstowAsync<T>(string key, Place place, EntityType<T>? type = null, CancellationToken cancel = default)
            where T : class => Acting.Claims.Unstow<T>(agent.Types.Of(typeof(T), type), key, place, cancel);

        /// <summary>Gives an object of the container's scene its saved state, and saves it from then on as <c>scene:id</c>.</summary>
        public Task<T> BindAsync<T>(uint sceneId, T sceneObject, Container container, EntityType<T>? type = null)
            where T : class => Acting.Claims.Bind<T>(agent.Types.Of(sceneObject.GetType(), type), sceneId, sceneObject, container);

        /// <summary>
        /// Brings up to 256 entities to this worker at once, in the order of their keys here. Workers that want the same keys take turns.
        /// They stay at least until the awaiting code next awaits. Only one of a type that is loaded on demand is made if it has no record.
        /// </summary>
        public Task<IReadOnlyList<T>> ClaimAllAsync<T>(IEnumerable<EntityKey> keys, CancellationToken cancel = default)
            where T : class => Acting.Claims.ClaimAll<T>(keys, cancel);

        /// <summary>Keeps a key that has no record for a spawn in an atomic save, until the next poll. Fails with <see cref="MeshError.Taken"/> otherwise.</summary>
        public Task<ReservedKey> ReserveAsync(string key, CancellationToken cancel = default) => Acting.Claims.Reserve(key, cancel);

        /// <summary>Which worker holds a key, or null.</summary>
        public Task<Holder?> LocateAsync(string key, CancellationToken cancel = default) =>
            agent.Calls.Ask(new Locate { Key = Limits.Key(key, "key") }, holder => ((Protocol.Holder?)holder)?.ToPublic(), cancel);

        /// <summary>The newest save of a key, or null, without taking it.</summary>
        public Task<SavedEntity?> PeekAsync(string key, CancellationToken cancel = default) =>
            agent.Calls.Ask(new Peek { Key = Limits.Key(key, "key") }, found => found is Stored stored ? new SavedEntity(stored, null) : null, cancel);

        /// <summary>Finds stored entities by their fields, wherever they are. It fails with <see cref="MeshError.Unavailable"/> during an outage.</summary>
        public Task<QueryPage> QueryAsync(EntityQuery query, CancellationToken cancel = default) =>
            agent.Calls.Ask(new Query { Json = query.ToString() }, json => new QueryPage((string)json!), cancel);

        /// <summary>How many records a scope has, or one of its containers, as when an instance is opened: new, or played before?</summary>
        public Task<long> CountRecordsAsync(string scope, string containerId = "", CancellationToken cancel = default) =>
            agent.Calls.Ask(new Count { Scope = Limits.Text(scope, "scope"), Container = Limits.Text(containerId, "container id") }, count => (long)count!, cancel);

        /// <summary>
        /// Sends a message that has no entity for a sender, and completes once it is stored. If it takes no effect it becomes a dead
        /// letter. To move goods, send in <see cref="TogetherAsync"/>.
        /// </summary>
        public Task SendAsync<TBody>(string to, MessageType<TBody> type, TBody body)
        {
            agent.Session.RequireWriter();
            return agent.Calls.Write(agent.Types.Compose(to, type, body));
        }

        /// <summary>
        /// Sends a message, and completes with the handler's answer once its save is stored. If it takes no effect, this fails with
        /// <see cref="MeshError.Returned"/>. Cancelling ends only the wait.
        /// </summary>
        public Task<TAnswer> AskAsync<TBody, TAnswer>(string to, Question<TBody, TAnswer> question, TBody body, CancellationToken cancel = default)
        {
            Send message = agent.Types.Compose(to, question, body);
            var ask = new Ask { To = message.To, Type = message.Type, Body = message.Body };
            return agent.Calls.Ask(ask, answer => (TAnswer)question.Answer!.Decode(((Values)answer!).ValuesValue), cancel);
        }
    }
}
