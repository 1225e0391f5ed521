package dev.meshkeep.worker.internal.messaging;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.PassOn;
import dev.meshkeep.schemas.event.Serve;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.internal.game.Callbacks;
import dev.meshkeep.worker.internal.game.FrameClock;
import dev.meshkeep.worker.internal.game.Promise;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.ownership.KeyClaims;
import dev.meshkeep.worker.internal.ownership.KeyRequest;
import dev.meshkeep.worker.internal.placing.Releases;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Saves;
import dev.meshkeep.worker.type.TypeDefinition;
import dev.meshkeep.worker.type.TypeRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Loads the entities that the store wakes this worker for, and lets go of them when they are idle. */
public final class OnDemand {
    /** So that a record which no worker can load goes round slowly. */
    private static final Duration PASS_ON_AFTER = Duration.ofSeconds(1);

    private static final class Use {
        long atNanos;
        long sequence;

        boolean madeForAMessage;
        boolean recalled;
    }

    private final FrameClock clock;
    private final Roster roster;
    private final Outbox outbox;
    private final Saves saves;
    private final KeyClaims keyClaims;
    private final Releases releases;

    private final Mailboxes mailboxes;
    private final Callbacks callbacks;

    private final Map<String, TypeDefinition> types = new TreeMap<>();
    private final Map<String, Promise<Object>> loading = new HashMap<>();
    private final Set<String> failing = new HashSet<>();
    private final Map<HeldEntity, Use> uses = new LinkedHashMap<>();
    private boolean draining;

    public OnDemand(
            FrameClock clock,
            Roster roster,
            Outbox outbox,
            Saves saves,
            KeyClaims keyClaims,
            Releases releases,
            Mailboxes mailboxes,
            Callbacks callbacks,
            TypeRegistry registry) {
        this.clock = clock;
        this.roster = roster;
        this.outbox = outbox;
        this.saves = saves;
        this.keyClaims = keyClaims;
        this.releases = releases;

        this.mailboxes = mailboxes;
        this.callbacks = callbacks;
        registry.onDemand().forEach(type -> type.names().forEach(name -> types.put(name, type)));
    }

    /** Tells every partition what this worker loads. */
    public void serve() {
        Serve serve = new Serve(draining ? List.of() : List.copyOf(types.keySet()));
        for (int partition = 0; partition < outbox.partitions(); partition++) outbox.addTo(partition, serve);
    }

    public void wake(String key) {
        if (draining || roster.withKey(key) != null || loading.containsKey(key) || failing.contains(key)) return;
        TypeDefinition type = requireNonNull(types.get(key.substring(0, key.indexOf(':'))), key);
        Object[] made = {null};
        Supplier<Object> ifNew = () -> made[0] = requireNonNull(type.factory()).get();
        try {
            Promise<Object> load = keyClaims.claim(key, KeyRequest.claim(type, ifNew, Place.nowhere()));
            loading.put(key, load);
            load.whenSettled(() -> {
                loading.remove(key);
                HeldEntity created = made[0] == null ? null : roster.of(made[0]);
                if (created != null) useOf(created).madeForAMessage = true;
            });
            load.otherwise(why -> {
                if (why.kind() != MeshException.Kind.CANCELLED) passOnLater(key);
            });
        } catch (IllegalArgumentException claimedAsAnotherType) {
            passOnLater(key);
        }
    }

    /** Another worker has it, and so gets its messages. */
    public void contested(String key) {
        Promise<Object> load = loading.get(key);
        if (load != null) load.cancel();
    }

    public void run(boolean leaving) {
        for (HeldEntity added; (added = roster.takeNewOnDemand()) != null; ) useOf(added);
        if (!leaving || types.isEmpty()) return;
        if (!draining) {
            draining = true;
            serve();
        }
        List.copyOf(uses.keySet()).stream().filter(entity -> !entity.isPinned()).forEach(this::release);
    }

    void used(HeldEntity entity) {
        if (entity.definition.handlers().isOnDemand()) useOf(entity).atNanos = clock.nowNanos();
    }

    void passOn(HeldEntity entity, long incarnation) {
        if (!isGivenUp(entity, () -> passOn(entity, incarnation))) return;
        outbox.add(entity.key, new PassOn(incarnation));
        release(entity);
    }

    private void passOnLater(String key) {
        if (!failing.add(key)) return;
        callbacks.postAfter(PASS_ON_AFTER, () -> {
            failing.remove(key);
            outbox.add(key, new PassOn(0L));
        });
    }

    private Use useOf(HeldEntity entity) {
        Use use = uses.get(entity);
        if (use == null) {
            use = new Use();
            use.atNanos = clock.nowNanos();
            use.sequence = entity.lastSequence();
            uses.put(entity, use);
            lookLater(entity);
        }
        return use;
    }

    private void lookLater(HeldEntity entity) {
        callbacks.postAfter(idleAfter(entity).dividedBy(4).plusMillis(1), () -> look(entity));
    }

    private void look(HeldEntity entity) {
        Use use = uses.get(entity);
        if (use == null) return;
        if (entity.lastSequence() != use.sequence || entity.isPinned() || mailboxes.has(entity.key))
            use.atNanos = clock.nowNanos();
        use.sequence = entity.lastSequence();
        if (entity.isGone()
                || clock.nowNanos() - use.atNanos >= idleAfter(entity).toNanos()) {
            release(entity);
            // Its game may not give it up after all.
            if (uses.containsKey(entity)) lookLater(entity);
        } else {
            lookLater(entity);
        }
    }

    /** One that was made for a message and has never changed is not kept, or each mistyped key would leave a record. */
    private void release(HeldEntity entity) {
        if (!isGivenUp(entity, () -> release(entity))) return;
        Use use = requireNonNull(uses.remove(entity));
        if (entity.isGone()) return;
        boolean isBlank = use.madeForAMessage
                && entity.firstSequence() == entity.lastSequence()
                && Objects.equals(saves.captureOrLastGood(entity), entity.lastSent())
                && !saves.failing().contains(entity)
                && !entity.definition.isCarrier();
        if (isBlank) {
            outbox.addLast(entity.key, new Delete(entity.epoch, "never used", null), 0);
            releases.letGo(entity, null, 0, Departure.Kind.UNLOADED);
        } else {
            releases.unload(entity);
        }
    }

    private boolean isGivenUp(HeldEntity entity, Runnable retry) {
        if (entity.isGone()) return true;
        Use use = useOf(entity);
        if (use.recalled) return false;
        use.recalled = !releases.isGivenUp(entity, Departure.Kind.UNLOADED, Optional.empty(), () -> {
            use.recalled = false;
            if (!entity.isGone()) retry.run();
        });
        return !use.recalled;
    }

    private static Duration idleAfter(HeldEntity entity) {
        return requireNonNull(entity.definition.handlers().idleAfter());
    }
}
