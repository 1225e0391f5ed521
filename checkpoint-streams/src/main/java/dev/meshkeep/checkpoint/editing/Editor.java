package dev.meshkeep.checkpoint.editing;

import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.request.UnavailableException;
import dev.meshkeep.checkpoint.rule.EpochRule;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Amend;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Edited;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Edits and deletes entities by compare-and-set. Safe on any thread. */
public final class Editor {
    private static final int ATTEMPTS = 5;

    /**
     * Who changes what, and on which terms.
     *
     * @param version the version that must be stored, or null for whichever is
     * @param force make a worker that holds the entity release it first
     */
    public record Terms(String key, @Nullable Long version, boolean force, String by, String reason) {
        public Terms {
            Limits.checkKey("key", key);
            Limits.checkText("reason", reason);
        }
    }

    private final WorldReader reader;
    private final Requester requester;
    private final int maxStateBytes;

    public Editor(WorldReader reader, Requester requester, int maxStateBytes) {
        this.reader = reader;
        this.requester = requester;
        this.maxStateBytes = maxStateBytes;
    }

    /** A forced edit leaves all that it does not change as the holder's last save has it. */
    public Edited edit(Terms terms, Function<StoredEntity, Entity> change) {
        return write(terms, stored -> {
            Entity base = stored.record().getEntity();
            Entity entity = change.apply(stored);
            Limits.checkEntity(entity, maxStateBytes);
            if (!entity.getLocation().getCarrier().equals(base.getLocation().getCarrier())) {
                Carriers.check(
                        terms.key(),
                        entity,
                        key -> reader.get(key).map(it -> it.record().getEntity()));
            }
            Edit edit = editOf(terms, stored, entity);
            return terms.force() ? new Amend(base, edit) : edit;
        });
    }

    /** Deletes an entity, and returns the keys of its cargo, which is set down where it was. */
    public List<String> delete(Terms terms) {
        Entity carrier = read(terms).record().getEntity();
        // First, so that a crash strands no cargo in a carrier that is gone; and again, for what boarded meanwhile.
        Set<String> cargo = new TreeSet<>(setDownCargo(terms, carrier));
        write(terms, stored -> editOf(terms, stored, null));
        cargo.addAll(setDownCargo(terms, carrier));
        return List.copyOf(cargo);
    }

    private List<String> setDownCargo(Terms terms, Entity carrier) {
        List<String> cargo = reader.carriedBy(List.of(terms.key())).stream()
                .map(StoredEntity::key)
                .toList();
        for (String key : cargo) {
            edit(new Terms(key, null, true, terms.by(), "its carrier was deleted"), stored -> {
                Entity rider = stored.record().getEntity();
                return rider.getLocation().getCarrier().equals(terms.key()) ? Carriers.setDown(rider, carrier) : rider;
            });
        }
        return cargo;
    }

    private Edited write(Terms terms, Function<StoredEntity, Object> request) {
        for (int attempt = 1; ; attempt++) {
            Object verdict = UnavailableException.await(requester.ask(terms.key(), request.apply(read(terms))));
            if (!(verdict instanceof Refused refused)) return (Edited) verdict;
            if (refused.getCause() == Refusal.INVALID) throw new IllegalArgumentException(refused.getDetail());
            if (refused.getCause() != Refusal.VERSION_CONFLICT || attempt == ATTEMPTS) {
                throw new ConflictException("%s is unchanged: %s".formatted(terms.key(), refused.getDetail()));
            }
        }
    }

    private StoredEntity read(Terms terms) {
        String key = terms.key();
        StoredEntity stored = reader.get(key).orElseThrow(() -> new ConflictException("there is no entity " + key));
        long version = stored.record().getVersion();
        if (terms.version() != null && terms.version() != version) {
            throw new ConflictException("%s is at version %d, not %d".formatted(key, version, terms.version()));
        }
        if (stored.record().getHolder() != 0 && !terms.force()) {
            throw new ConflictException(
                    "a worker holds %s; force the change (--force) to take it from the worker".formatted(key));
        }
        return stored;
    }

    private static Edit editOf(Terms terms, StoredEntity stored, @Nullable Entity entity) {
        long expected = terms.force() && terms.version() == null
                ? EpochRule.ANY
                : stored.record().getVersion();
        return new Edit(entity, EpochRule.ANY, expected, terms.force(), false, 0L, 0L, terms.by(), terms.reason());
    }
}
