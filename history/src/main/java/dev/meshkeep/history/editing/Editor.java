package dev.meshkeep.history.editing;

import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.request.ConflictException;
import dev.meshkeep.checkpoint.request.EarlierWrites;
import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.checkpoint.request.Procedure.Ask;
import dev.meshkeep.checkpoint.rule.EpochRule;
import dev.meshkeep.history.versions.Difference;
import dev.meshkeep.history.versions.State;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.entity.Patches;
import dev.meshkeep.schemas.event.Amend;
import dev.meshkeep.schemas.event.Conflicted;
import dev.meshkeep.schemas.event.DeclineCause;
import dev.meshkeep.schemas.event.Declined;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Edited;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Patch;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.state.SchemaCatalog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Edits and deletes entities, without undoing play that the operator has not seen. Safe on any thread. */
public final class Editor {
    private static final Duration AGAIN_AFTER = Duration.ofMillis(50);
    private static final int ATTEMPTS = 100;
    private static final int MAX_SHOWN_CHARS = 200;

    /**
     * Who changes what, and on which terms.
     *
     * @param version the version that must be stored, or null for whichever is
     * @param force where a worker holds the entity and cannot make the change itself, make it let go
     */
    public record Terms(String key, @Nullable Long version, boolean force, String by, String reason) {
        public Terms {
            Limits.checkKey("key", key);
            Limits.checkText("reason", reason);
        }
    }

    private final WorldReader reader;
    private final Supplier<SchemaCatalog> catalogs;
    private final int partitions;
    private final int maxStateBytes;

    public Editor(WorldReader reader, Supplier<SchemaCatalog> catalogs, int partitions, int maxStateBytes) {
        this.reader = reader;
        this.catalogs = catalogs;
        this.partitions = partitions;
        this.maxStateBytes = maxStateBytes;
    }

    /** The entity, if it is stored at the version that the terms name. */
    public EntityRecord read(Terms terms) {
        String key = terms.key();
        EntityRecord stored = reader.get(key)
                .orElseThrow(() -> new ConflictException("there is no entity " + key))
                .record();
        if (terms.version() != null && terms.version() != stored.getVersion()) {
            throw new ConflictException(
                    "%s is at version %d, not %d".formatted(key, stored.getVersion(), terms.version()));
        }
        return stored;
    }

    /** Applies a patch once: through the entity's holder if it has one, and otherwise by compare-and-set. */
    public Procedure<Edited> edit(Terms terms, Patch patch) {
        return edit(terms, patch, false, 1);
    }

    private Procedure<Edited> edit(Terms terms, Patch patch, boolean takesIt, int attempt) {
        EntityRecord stored = read(terms);
        Object request = new Patch(
                patch.getSeen(),
                patch.getWanted(),
                patch.getAdds(),
                patch.getSavedBy(),
                patch.getReason(),
                stored.getEpoch());
        if (stored.getHolder() == 0) {
            request = over(stored, terms)
                    .setEntity(patched(terms, patch, stored.getEntity()))
                    .build();
        } else if (takesIt) {
            request = new Amend(
                    stored.getEntity(),
                    forced(terms)
                            .setEntity(patched(terms, patch, stored.getEntity()))
                            .build());
        }
        return Procedure.ask(Ask.of(terms.key(), request)).then(answer -> {
            if (answer instanceof Edited edited) return Procedure.done(edited);
            if (answer instanceof Conflicted conflicted) throw conflict(terms, patch, conflicted.getPresent());
            boolean needsRelease =
                    answer instanceof Declined declined && declined.getCause() == DeclineCause.NEEDS_RELEASE;
            if (needsRelease && !terms.force()) throw isHeld(terms, ((Declined) answer).getDetail());
            return again(terms, answer, attempt, () -> edit(terms, patch, takesIt || needsRelease, attempt + 1));
        });
    }

    /**
     * Deletes an entity, and gives the keys of its cargo, which is set down where it was. One that may have cargo becomes a
     * wreck first, as in a game's own delete, so that a worker finishes what a crash interrupts.
     */
    public Procedure<List<String>> delete(Terms terms) {
        return delete(terms, 1);
    }

    private Procedure<List<String>> delete(Terms terms, int attempt) {
        EntityRecord stored = read(terms);
        if (stored.getHolder() != 0 && !terms.force()) throw isHeld(terms, "it cannot be deleted there");
        return cargoOf(terms.key()).then(cargo -> {
            Set<String> setDown = cargo.stream().map(StoredEntity::key).collect(Collectors.toCollection(TreeSet::new));
            if (stored.getEntity().getWreck()) return clear(terms, setDown, 1);
            Entity wreck = Entities.copy(stored.getEntity());
            wreck.setWreck(true);
            Object request = stored.getHolder() != 0
                    ? new Amend(
                            stored.getEntity(), forced(terms).setEntity(wreck).build())
                    : over(stored, terms)
                            .setEntity(cargo.isEmpty() ? null : wreck)
                            .build();
            return Procedure.ask(Ask.of(terms.key(), request))
                    .then(answer -> answer instanceof Edited
                            ? clear(terms, setDown, 1)
                            : again(terms, answer, attempt, () -> delete(terms, attempt + 1)));
        });
    }

    /** Sets down the cargo that nobody holds, and deletes the wreck once it is empty. A worker sees to what it holds. */
    private Procedure<List<String>> clear(Terms terms, Set<String> setDown, int attempt) {
        EntityRecord wreck = reader.get(terms.key())
                .map(StoredEntity::record)
                .filter(it -> it.getEntity().getWreck())
                .orElse(null);
        if (wreck == null) return Procedure.done(List.copyOf(setDown));
        if (attempt > ATTEMPTS)
            throw new UnavailableException(
                    "%s is destroyed, and its cargo is not all set down yet".formatted(terms.key()));
        Supplier<Procedure<List<String>>> again = () -> clear(terms, setDown, attempt + 1);
        if (wreck.getHolder() != 0) return Procedure.after(AGAIN_AFTER, again);
        return cargoOf(terms.key()).then(cargo -> {
            List<Ask> asks = new ArrayList<>();
            if (cargo.isEmpty()) asks.add(Ask.of(terms.key(), over(wreck, terms).build()));
            for (StoredEntity rider : cargo) {
                setDown.add(rider.key());
                asks.add(Ask.of(
                        rider.key(),
                        over(rider.record(), terms)
                                .setReason(Entities.SET_DOWN)
                                .setEntity(Carriers.setDown(rider.record().getEntity(), wreck.getEntity()))
                                .build()));
            }
            return Procedure.ask(asks)
                    .then(answers -> answers.stream().allMatch(Edited.class::isInstance)
                            ? again.get()
                            : Procedure.after(AGAIN_AFTER, again));
        });
    }

    private Procedure<List<StoredEntity>> cargoOf(String key) {
        return EarlierWrites.await(partitions).then(finished -> {
            if (!finished) throw new UnavailableException(EarlierWrites.UNFINISHED);
            return Procedure.done(reader.carriedBy(List.of(key)));
        });
    }

    private Entity patched(Terms terms, Patch patch, Entity stored) {
        SchemaCatalog catalog = catalogs.get();
        if (!Patches.fits(patch, stored, catalog)) throw conflict(terms, patch, stored);
        Entity entity = Patches.apply(patch, stored, catalog);
        Limits.checkEntity(entity, maxStateBytes);
        if (!entity.getLocation().getScope().equals(stored.getLocation().getScope())
                && !reader.carriedBy(List.of(terms.key())).isEmpty()) {
            throw new ConflictException(
                    "%s has cargo, which would stay in the old scope; only a worker that has it in play can move both"
                            .formatted(terms.key()));
        }
        return entity;
    }

    /** Every answer that comes here says that the request has had no effect. */
    private static <T> Procedure<T> again(Terms terms, Object answer, int attempt, Supplier<Procedure<T>> next) {
        boolean isInvalid = answer instanceof Refused refused
                ? refused.getCause() == Refusal.INVALID
                : ((Declined) answer).getCause() == DeclineCause.INVALID;
        String detail = answer instanceof Refused refused ? refused.getDetail() : ((Declined) answer).getDetail();
        if (isInvalid) throw new IllegalArgumentException(detail);
        if (attempt == ATTEMPTS) throw new ConflictException("%s is unchanged: %s".formatted(terms.key(), detail));
        return Procedure.after(AGAIN_AFTER, next);
    }

    private ConflictException conflict(Terms terms, Patch patch, Entity present) {
        SchemaCatalog catalog = catalogs.get();
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        List<String> changed = Patches.entriesChangedSince(patch, present, catalog);
        changed.forEach(name -> values.put(name, null));
        State.of(present, catalog).fields().stream()
                .filter(field -> changed.contains(field.name()))
                .forEach(field -> values.put(field.name(), field.value()));
        if (!Patches.recordIsAsSeen(patch.getSeen(), patch.getWanted(), present)) {
            Entity asSeen = Entities.copy(patch.getSeen());
            asSeen.setState(present.getState());
            asSeen.setMotion(present.getMotion());
            Difference.between(asSeen, present, entity -> State.of(entity, catalog))
                    .forEach(difference -> values.put(difference.field(), difference.after()));
        }
        String now = values.entrySet().stream()
                .map(field -> field.getKey() + " is now " + shown(field.getValue()))
                .collect(Collectors.joining(", "));
        return new ConflictException(
                "%s is unchanged, because it is not as it was seen: %s".formatted(terms.key(), now), values);
    }

    private static String shown(@Nullable Object value) {
        String text = String.valueOf(value);
        return text.length() > MAX_SHOWN_CHARS ? text.substring(0, MAX_SHOWN_CHARS) + "..." : text;
    }

    private static ConflictException isHeld(Terms terms, String why) {
        return new ConflictException("a worker holds %s, and %s; force the change (--force) to take it from the worker"
                .formatted(terms.key(), why));
    }

    /** An edit that is refused if anyone has held or written the record since it was read. */
    private static Edit.Builder over(EntityRecord stored, Terms terms) {
        return Edit.newBuilder()
                .setEpoch(stored.getEpoch())
                .setExpectedVersion(stored.getVersion())
                .setSavedBy(terms.by())
                .setReason(terms.reason());
    }

    private static Edit.Builder forced(Terms terms) {
        return Edit.newBuilder()
                .setForce(true)
                .setExpectedVersion(Objects.requireNonNullElse(terms.version(), EpochRule.ANY))
                .setSavedBy(terms.by())
                .setReason(terms.reason());
    }
}
