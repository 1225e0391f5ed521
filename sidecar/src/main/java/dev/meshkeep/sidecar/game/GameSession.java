package dev.meshkeep.sidecar.game;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.event.Declined;
import dev.meshkeep.schemas.event.PatchWanted;
import dev.meshkeep.sidecar.protocol.ArrivalKind;
import dev.meshkeep.sidecar.protocol.ClosingCause;
import dev.meshkeep.sidecar.protocol.Command;
import dev.meshkeep.sidecar.protocol.ContainerLost;
import dev.meshkeep.sidecar.protocol.ContainerReady;
import dev.meshkeep.sidecar.protocol.DeclaredDead;
import dev.meshkeep.sidecar.protocol.DepartureKind;
import dev.meshkeep.sidecar.protocol.Draining;
import dev.meshkeep.sidecar.protocol.Hello;
import dev.meshkeep.sidecar.protocol.Joined;
import dev.meshkeep.sidecar.protocol.Stopped;
import dev.meshkeep.sidecar.protocol.Trouble;
import dev.meshkeep.sidecar.protocol.TroubleKind;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.ErrorHandler;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerBuilder;
import dev.meshkeep.worker.WorkerListener;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One game's worker. Build the worker through {@link #configure}, and {@link #attach} it. Then give this the game's commands, and
 * call {@link #beforePoll} and {@link #afterPoll} around each poll. For one thread.
 */
public final class GameSession implements RemoteGame, WorkerListener {
    private static final Logger LOG = LoggerFactory.getLogger(GameSession.class);

    /** A UUID without the 12 digits that the game's ids fill. */
    private static final int PREFIX_LENGTH = 24;

    private final Outlet outlet;
    private final Declarations declarations;
    private final String keyPrefix;
    private final long predecessor;
    private @Nullable Core core;
    private @Nullable Worker worker;
    private @Nullable Commands commands;
    private @Nullable Throwable refusal;
    private boolean hasJoined;
    private boolean hasStopped;

    /** Throws an {@link IllegalArgumentException} if the game declares what cannot be. */
    public GameSession(Hello hello, Outlet outlet, RandomGenerator random) {
        this.outlet = outlet;
        declarations = new Declarations(hello, outlet, mirror -> parts().mirrors.poseSet(mirror));
        keyPrefix = new UUID(random.nextLong(), random.nextLong()).toString().substring(0, PREFIX_LENGTH);
        predecessor = hello.getPredecessor().isEmpty() ? 0 : HexFormat.fromHexDigitsToLong(hello.getPredecessor());
    }

    public WorkerBuilder configure(WorkerBuilder builder) {
        return declarations.applyTo(builder).remote(this).listener(this).onError(this::onError);
    }

    public GameSession attach(Worker started) {
        worker = started;
        commands = new Commands(outlet, started, requireNonNull(core), declarations, keyPrefix);
        return this;
    }

    public boolean hasJoined() {
        return hasJoined;
    }

    /** About how much of the heap the game takes. */
    public long footprintBytes() {
        return parts().bytes()
                + worker().health().backlogBytes()
                + requireNonNull(core).watchedBytes();
    }

    /** Throws a {@link Hangup} if the command breaks the protocol. */
    public void apply(Command command) {
        if (!hasJoined) throw Hangup.violation("a command came before Joined");
        parts().apply(command);
    }

    public void beforePoll() {
        parts().calls.awaitStored(requireNonNull(core)::written);
    }

    /** Says whether that has left work for another poll. Throws a {@link Hangup} if the mesh has refused this build. */
    public boolean afterPoll() {
        if (refusal != null) throw new Hangup(ClosingCause.UNREADABLE, String.valueOf(refusal.getMessage()));
        boolean hasWork = parts().settle();
        if (!hasStopped && !worker().isRunning()) outlet.tell(new Stopped());
        hasStopped = !worker().isRunning();
        return hasWork;
    }

    public void drain() {
        outlet.tell(new Draining());
        worker().requestDrain();
    }

    /** Ends the worker, and returns the keys whose last write is unconfirmed. With a failure, the mesh counts it as a crash. */
    public List<String> leave(Duration patience, @Nullable String failure) {
        try {
            beforePoll();
            if (failure != null) worker().abort(new GameException(failure));
            return worker().shutdown(patience);
        } finally {
            parts().computations.close();
        }
    }

    // What the core asks

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public void attach(Core ownCore) {
        core = ownCore;
    }

    @Override
    public long predecessor() {
        return predecessor;
    }

    @Override
    public void admitted(long incarnation, int maxStateBytes) {
        hasJoined = true;
        outlet.tell(new Joined(HexFormat.of().toHexDigits(incarnation), keyPrefix, maxStateBytes));
    }

    @Override
    public boolean hasGivenUp(
            Supplier<List<Object>> entities,
            Departure.Kind why,
            Optional<dev.meshkeep.worker.Holder> next,
            Runnable retry) {
        List<Mirror> unit = entities.get().stream().map(Mirror.class::cast).toList();
        return parts().recalls
                .hasGivenUp(unit, Translation.same(why, DepartureKind.class), Translation.write(next), retry);
    }

    @Override
    public boolean hasEdited(
            Object entity, PatchWanted wanted, Consumer<Object> change, Runnable retry, Consumer<Declined> decline) {
        return parts().edits.hasEdited((Mirror) entity, wanted, change, retry, decline);
    }

    @Override
    public boolean isPrepared(Consumer<Container.Seeder> seeder, Runnable retry) {
        return parts().containers.isPrepared(seeder, retry);
    }

    @Override
    public boolean takesMail(Object entity) {
        return ((Mirror) entity).standing == Mirror.Standing.IN_GAME;
    }

    @Override
    public void deliver(Object entity, List<Offer> offers, Outcomes outcomes) {
        parts().messages.deliver((Mirror) entity, offers, outcomes);
    }

    // What the core tells

    @Override
    public void onArrive(Object entity, Arrival how) {
        parts().mirrors
                .announce((Mirror) entity, Translation.same(how.kind(), ArrivalKind.class), how.key(), how.place());
    }

    @Override
    public void onLeave(Object entity, Departure why) {
        parts().mirrors.left((Mirror) entity, Translation.same(why.kind(), DepartureKind.class));
    }

    @Override
    public void onContainerGained(Container container) {
        parts().containers.gained(container);
    }

    @Override
    public void onContainerReady(Container container) {
        outlet.tell(new ContainerReady(container.id(), container.hasRecords()));
    }

    @Override
    public void onContainerLost(Container container) {
        outlet.tell(new ContainerLost(container.id()));
    }

    @Override
    public void onRestoreFailed(String key, Exception why) {
        outlet.tell(new Trouble(TroubleKind.RESTORE_FAILED, key, String.valueOf(why.getMessage())));
    }

    @Override
    public void onUnreadableType(String typeName, String why) {
        outlet.tell(new Trouble(TroubleKind.UNREADABLE_TYPE, typeName, why));
    }

    @Override
    public void onSaveFailed(Object entity, Exception why) {
        String key = worker().holds(entity) ? worker().keyOf(entity) : "";
        outlet.tell(new Trouble(TroubleKind.SAVE_FAILED, key, String.valueOf(why.getMessage())));
    }

    @Override
    public void onHealth(dev.meshkeep.worker.Health health) {
        if (hasJoined) outlet.tell(Translation.write(health, worker().stats()));
    }

    @Override
    public void onDeclaredDead() {
        outlet.tell(new DeclaredDead());
    }

    private void onError(String where, Throwable thrown) {
        if (where.equals(ErrorHandler.JOINING)) {
            refusal = thrown;
        } else if (thrown instanceof GameException
                || thrown instanceof MeshException
                || thrown instanceof IllegalArgumentException) {
            LOG.warn("{}: {} failed: {}", worker().id(), where, thrown.getMessage());
        } else {
            // The game may have missed an event, so it cannot go on.
            throw new IllegalStateException("the sidecar failed in " + where, thrown);
        }
    }

    private Commands parts() {
        return requireNonNull(commands);
    }

    private Worker worker() {
        return requireNonNull(worker);
    }
}
