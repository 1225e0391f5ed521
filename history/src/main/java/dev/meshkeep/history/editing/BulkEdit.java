package dev.meshkeep.history.editing;

import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.request.ConflictException;
import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.history.versions.Difference;
import dev.meshkeep.history.versions.State;
import dev.meshkeep.query.engine.CompiledQuery;
import dev.meshkeep.query.engine.Field;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.Patches;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Patch;
import dev.meshkeep.state.SchemaCatalog;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One change to each entity that a query matches. It is made at most once to each, however often the job is interrupted and
 * resumed. Safe on any thread.
 */
public final class BulkEdit {
    /** A batch sends nothing after this long, so that it cannot race with its own resumption on another instance. */
    public static final Duration LONGEST_BATCH = Duration.ofSeconds(20);

    private static final int ATTEMPTS = 5;
    private static final Duration AGAIN_AFTER = Duration.ofMillis(200);

    /** What is to change. The reason goes into each entity's history, and is that of no other job. */
    public record Job(CompiledQuery filter, FieldEdits fields, boolean force, String by, String reason) {
        public Job {
            if (fields.isEmpty()) throw new IllegalArgumentException("the edit sets nothing");
            Stream.concat(fields.set().keySet().stream(), fields.add().keySet().stream())
                    .forEach(filter.type()::nameOf);
            Limits.checkText("reason", reason);
        }
    }

    /**
     * An entity that the job has listed.
     *
     * @param version the one that was stored when the job listed it
     * @param inDoubt its change may have been sent before, by a batch that has ended or is past its time
     */
    public record Target(String key, long version, boolean inDoubt) {}

    /** What has become of a target. */
    public enum Result {
        EDITED,
        /** It is gone, or no longer matches. */
        SKIPPED,
        /** It is unchanged. */
        FAILED,
        /** It may have been changed. */
        UNKNOWN
    }

    /** A result, with its cause or, in a preview, what would change. */
    public record Outcome(String key, Result result, String detail) {}

    private final Job job;
    private final SchemaCatalog catalog;
    private final WorldReader fresh;
    private final Function<WorldReader, Editor> editors;

    public BulkEdit(Job job, WorldReader fresh, SchemaCatalog catalog, int partitions, int maxStateBytes) {
        this.job = job;
        this.fresh = fresh;
        this.catalog = catalog;
        editors = reader -> new Editor(reader, () -> catalog, partitions, maxStateBytes);
    }

    /** The first attempt reads without a barrier, so put one before each batch of calls. */
    public Procedure<Outcome> edit(Target target, BooleanSupplier isInTime) {
        return whileInTime(edit(target, fresh.stale(), 1), target, isInTime);
    }

    /** A further round comes only after answers which say that nothing has happened. */
    private static Procedure<Outcome> whileInTime(Procedure<Outcome> step, Target target, BooleanSupplier isInTime) {
        if (!(step instanceof Procedure.Round<Outcome> round)) return step;
        if (!isInTime.getAsBoolean())
            return ended(target, target.inDoubt ? Result.UNKNOWN : Result.FAILED, "its batch ran out of time");
        return new Procedure.Round<>(
                round.delay(), round.asks(), answers -> whileInTime(round.next().apply(answers), target, isInTime));
    }

    /** What {@link #edit} would do now. */
    public Outcome preview(String key) {
        try {
            Optional<Entity> stored = matching(key, fresh.stale().get(key)).map(EntityRecord::getEntity);
            if (stored.isEmpty()) return new Outcome(key, Result.SKIPPED, "");
            Entity edited = Patches.apply(patchOf(stored.get(), termsOf(key, null)), stored.get(), catalog);
            String changes = Difference.between(stored.get(), edited, entity -> State.of(entity, catalog)).stream()
                    .map(change -> "%s: %s -> %s".formatted(change.field(), change.before(), change.after()))
                    .collect(Collectors.joining(", "));
            return new Outcome(key, Result.EDITED, changes);
        } catch (IllegalArgumentException e) {
            return new Outcome(key, Result.FAILED, String.valueOf(e.getMessage()));
        }
    }

    private Procedure<Outcome> edit(Target target, WorldReader reader, int attempt) {
        return recovering(() -> attempt(target, reader), failure -> {
            if (failure instanceof ConflictException && attempt < ATTEMPTS)
                return Procedure.after(AGAIN_AFTER, () -> edit(target, fresh, attempt + 1));
            boolean isUnchanged = !target.inDoubt && !(failure instanceof UnavailableException);
            return ended(target, isUnchanged ? Result.FAILED : Result.UNKNOWN, String.valueOf(failure.getMessage()));
        });
    }

    private Procedure<Outcome> attempt(Target target, WorldReader reader) {
        Optional<StoredEntity> found = reader.get(target.key);
        EntityRecord stored = found.map(StoredEntity::record).orElse(null);
        if (stored != null && stored.getReason().equals(job.reason)) return ended(target, Result.EDITED, "");
        // A holder may have the change and not have saved it yet, and a later version says nothing of the one before.
        if (target.inDoubt && stored != null && (stored.getHolder() != 0 || stored.getVersion() != target.version))
            return ended(target, Result.UNKNOWN, "look in its history for the reason '%s'".formatted(job.reason));
        if (stored == null || matching(target.key, found).isEmpty()) return ended(target, Result.SKIPPED, "");
        // The version of an entity in play moves all the time. Its holder compares the fields that are set.
        Editor.Terms terms = termsOf(target.key, stored.getHolder() == 0 ? stored.getVersion() : null);
        return editors.apply(reader)
                .edit(terms, patchOf(stored.getEntity(), terms))
                .then(edited -> ended(target, Result.EDITED, ""));
    }

    /** Throws an {@link IllegalArgumentException} at a match whose values may mean something else once it is upgraded. */
    private Optional<EntityRecord> matching(String key, Optional<StoredEntity> found) {
        Optional<EntityRecord> match =
                found.map(StoredEntity::record).filter(record -> job.filter.matches(key, record));
        if (match.isPresent() && job.filter.isNotUpgraded(key, match.get()))
            throw new IllegalArgumentException(
                    "not yet upgraded to version %d of its type; choose a version with a condition on %s"
                            .formatted(job.filter.type().version(), Field.TYPE_VERSION));
        return match;
    }

    private Editor.Terms termsOf(String key, @Nullable Long version) {
        return new Editor.Terms(key, version, job.force, job.by, job.reason);
    }

    private Patch patchOf(Entity entity, Editor.Terms terms) {
        return job.fields
                .byEntry(field -> job.filter.type().entryOf(field, entity.getState()))
                .toPatch(entity, entity, catalog, terms);
    }

    private static Procedure<Outcome> ended(Target target, Result result, String detail) {
        return Procedure.done(new Outcome(target.key, result, detail));
    }

    private static <T> Procedure<T> recovering(
            Supplier<Procedure<T>> start, Function<RuntimeException, Procedure<T>> otherwise) {
        Procedure<T> step;
        try {
            step = start.get();
        } catch (ConflictException | IllegalArgumentException | UnavailableException e) {
            return otherwise.apply(e);
        }
        if (!(step instanceof Procedure.Round<T> round)) return step;
        return new Procedure.Round<>(
                round.delay(),
                round.asks(),
                answers -> recovering(() -> round.next().apply(answers), otherwise));
    }
}
