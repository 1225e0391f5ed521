package dev.meshkeep.worker;

import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.QueryPage;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.space.Area;
import dev.meshkeep.worker.kafka.KafkaNetwork;
import dev.meshkeep.worker.link.Network;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A game server's membership of a mesh.
 *
 * <pre>{@code
 * try (Worker mesh = Worker.builder(clientProperties).id("w1").types(CRATE).listener(game).join(ofSeconds(30))) {
 *     while (mesh.isRunning()) {
 *         mesh.poll(ofMillis(2));
 *         game.tick();
 *     }
 * }
 * }</pre>
 *
 * <p>One thread uses it: the first that calls it after the join. Others go through {@link #submit} or {@link #executor}.
 * Only joining and closing block. Entities are the game's
 * own objects, told apart by identity. A call with an entity that is not held here, a bad key, a NaN pose or an oversize
 * state throws {@link IllegalArgumentException} and changes nothing. A callback may find that an entity has left since
 * it was set up, through no mistake of the game's: a write of it then fails with {@link MeshException.Kind#NOT_HELD}, and
 * {@link #dirty} and {@link #move} do nothing.
 */
public interface Worker extends AutoCloseable {
    /** Starts from the {@code client.properties} of a mesh. */
    static WorkerBuilder builder(Path clientProperties) {
        return builder(MeshConfig.load(clientProperties));
    }

    static WorkerBuilder builder(MeshConfig config) {
        SharedCache.check(config.settings());
        return new WorkerBuilder(
                stall -> new KafkaNetwork(config, stall), () -> SharedCache.open(config.settings()), true);
    }

    /** Starts on a mesh that is not reached over Kafka, such as the test kit's. The cache stays the caller's to close. */
    static WorkerBuilder builder(Network network, SharedCache cache) {
        return new WorkerBuilder(stall -> network, () -> cache, false);
    }

    // The loop

    /**
     * Delivers callbacks and results, and captures the entities that are due. Call it every frame.
     *
     * @param budget the time after which it leaves the rest for the next poll. It returns sooner when it is done.
     */
    void poll(Duration budget);

    /**
     * Runs tasks on the worker's thread, inside a later poll and in order. Any thread may call. It rejects a task while 65,536
     * wait, and once the worker is closed. Those that it has accepted run before the last saves.
     */
    Executor executor();

    /**
     * Makes a call on the worker's thread, from any thread. The future fails with whatever the call throws, and with a
     * rejection by the {@link #executor}. See {@link Pending#toFuture}.
     */
    <T> CompletableFuture<T> submit(Function<Worker, Pending<T>> call);

    /** Replaces the listener, for a game that is made from its worker. Callbacks begin with the first poll. */
    void listen(WorkerListener listener);

    /** Tells the planner how long a tick took. */
    void reportTick(Duration tickTime);

    /** False once it has drained or closed, or another process has taken its id. */
    boolean isRunning();

    /**
     * Saves every change, has its containers moved to other workers if any can take them, and then stops running. Any thread
     * may call, a SIGTERM hook too.
     */
    void requestDrain();

    String id();

    Health health();

    /** Its figures, at most a second old. Any thread may call. */
    WorkerStats stats();

    /** Saves every change, waits at most this long, and leaves. Returns the keys whose last write is unconfirmed. */
    List<String> shutdown(Duration patience);

    /**
     * A {@link #close} because the game's own loop has failed. The mesh counts it as a crash, so a container that keeps
     * ending workers is parked. Not needed for what leaves {@link #poll}, or ends the thread.
     */
    void abort(Throwable cause);

    /** A {@link #shutdown} of at most ten seconds, which logs what is left unsaved. */
    @Override
    void close();

    // Entities

    /** Adds an entity under a generated key, and saves it. For a key of your own, {@linkplain #claim claim} it. */
    <T> T spawn(EntityType<T> type, T entity, Place place);

    /** Has the entity saved soon. Without this call, the periodic pass finds the change. */
    void dirty(Object entity);

    /**
     * The same for an entity of which only the pose or velocity changed. Its fields are not read, so the cost does not grow
     * with its state. If one did change, {@link #dirty} or the periodic pass saves that.
     */
    void dirtyPose(Object entity);

    /** Saves the entity as it is now. The reason shows in its history. */
    Pending<Saved> saveNow(Object entity, String reason);

    /** Completes when every spawn, delete and change marked {@link #dirty} so far is saved. */
    Pending<Saved> flush();

    /** A {@link #flush} that also finds the changes that were not marked. */
    Pending<Saved> saveAll();

    /** The same for the entities of one container and their riders. */
    Pending<Saved> saveAll(Container container);

    /**
     * Changes several entities and saves them all or not at all. The mutation runs at once, and may not call the worker.
     * If it throws, or leaves a member that cannot be saved, the members' saved fields are put back and the call throws.
     *
     * @param id shows in the history of each member, such as {@code trade:42}
     * @param members every entity that the mutation changes; with its spawns and deletes, at most 256
     */
    Pending<Saved> together(String id, Collection<?> members, Consumer<Together> mutation);

    /**
     * Puts the entity in another place; set its pose for that place first. If another worker has the container, the
     * entity is handed over with its riders and group. If nobody has or wants it, the entity is saved and unloaded.
     */
    void move(Object entity, Place place);

    /** Removes the entity and deletes its record. Whatever is aboard is set down where it stood. */
    Pending<Saved> destroy(Object entity);

    /**
     * Removes the entity with a last save, and keeps its record: a logout. An entity of the world returns with the next
     * lease of its container. Its riders are set down.
     */
    Pending<Saved> release(Object entity);

    /** Puts the entity away with its cargo, until {@link #unstow}. Players aboard are set down. */
    Pending<Saved> stow(Object entity);

    /** Deletes the entity's record. The entity lives on, and is no longer saved. */
    Pending<Saved> forget(Object entity);

    // By key

    /**
     * Brings the entity with this key to this worker: a login. Whoever holds it is made to release it first, so its
     * state is never stale. A player stays here until it is moved, or follows the carrier that it is aboard.
     *
     * @param ifNew makes the entity when there is no record; it starts nowhere
     */
    default <T> Pending<T> claim(EntityType<T> type, String key, Supplier<? extends T> ifNew) {
        return claim(type, key, ifNew, Place.nowhere());
    }

    <T> Pending<T> claim(EntityType<T> type, String key, Supplier<? extends T> ifNew, Place placeIfNew);

    /**
     * A claim into an object that the game has made, spawned or not. A spawned pawn takes the key in place of its own.
     *
     * @param keepPose leave the pawn where it is, and not where its record says
     */
    <T> Pending<T> claimOnto(EntityType<T> type, String key, T pawn, boolean keepPose);

    /** Brings a stowed entity to a place, and its cargo after it. Fails if there is no such record. */
    <T> Pending<T> unstow(EntityType<T> type, String key, Place place);

    /** Gives an object of the container's scene its saved state, and saves it from then on as {@code scene:<id>}. */
    <T> Pending<T> bind(EntityType<T> type, long sceneId, T object, Container container);

    /**
     * Brings up to 256 entities to this worker at once, and gives them in the order of their keys here. Workers that want the same
     * keys take turns. They stay at least through the result's callbacks. Only one of a type that is loaded on demand is made if
     * it has no record.
     */
    <T> Pending<List<T>> claimAll(List<? extends EntityKey<? extends T>> keys);

    /**
     * Keeps a key that has no record for {@link Together#spawn(EntityType, ReservedKey, Object, Place)}, which the result's
     * callback should call. Fails with {@link MeshException.Kind#TAKEN} otherwise.
     */
    Pending<ReservedKey> reserve(String key);

    /** Which worker holds a key, if any does. */
    Pending<Optional<Holder>> locate(String key);

    /** The newest save of a key, without taking it. */
    Pending<Optional<SavedEntity>> peek(String key);

    /**
     * Finds stored entities by their fields, wherever they are. It sees every save that has completed. It asks the service over
     * HTTP, and fails with {@link MeshException.Kind#UNAVAILABLE} rather than wait through an outage.
     */
    Pending<QueryPage> query(EntityQuery query);

    /** How many records a scope has, as when an instance is opened: new, or played before? */
    Pending<Long> countRecords(String scope);

    /** How many records lie directly in one container of a scope. An empty id counts the whole scope. */
    Pending<Long> countRecords(String scope, String containerId);

    // Watching

    /** Shows what is stored in some containers, with whatever is aboard it, or under some keys, and then each change. */
    Watch watch(Watched watched, WatchListener listener);

    default Watch watch(Collection<Area> areas, WatchListener listener) {
        return watch(Watched.areas(areas), listener);
    }

    // Messages

    /**
     * Sends a message that has no entity for a sender, and completes once it is stored. If it takes no effect it becomes a dead
     * letter. To move goods, send in {@link #together}.
     */
    <M> Pending<Saved> send(String to, MessageType<M> type, M body);

    /**
     * Sends a message, and completes with the handler's answer once its save is stored. If it takes no effect, this fails with
     * {@link MeshException.Kind#RETURNED}. A timeout ends only the wait.
     */
    <M, A> Pending<A> ask(String to, Question<M, A> question, M body);

    // What is here

    boolean holds(Object entity);

    Optional<Object> find(String key);

    String keyOf(Object entity);

    Whereabouts placeOf(Object entity);

    /** The entities that are directly aboard a carrier. */
    List<Object> ridersOf(Object carrier);

    /** The record that a save would write now. */
    SavedEntity preview(Object entity);

    Collection<Container> containers();

    Optional<Container> container(String id);

    // Hints to the planner

    /** Has chunks or instances leased, for as long as the interest is open. A worker may want 8,192 at once. */
    Interest request(Collection<Area> areas);

    /** Wants a container for a carrier's interior. It goes where the carrier goes, unless an operator pins it. */
    Interest requestInterior(Object carrier, Area interior);

    /** Puts an entity in a cohesion group, in place of its earlier one. 0 is none. A group is handed over whole. */
    void joinGroup(Object entity, long group);

    long groupOf(Object entity);

    /** Puts entities in a new cohesion group. */
    Cohesion keepTogether(Object... entities);

    /** Whether both are here and sure to stay on one worker: by group, by carrier, or by being in one container. */
    boolean areTogether(Object first, Object second);

    /** Asks that a container stay where it is. A second hold extends the first and never shortens it; 0 releases. */
    Hold hold(Container container, Duration time, String reason);

    /** Reports a portal between containers, until it is closed. */
    Portal linkPortal(String name, Collection<String> containerIds);

    WorkerCache cache();
}
