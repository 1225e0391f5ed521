package dev.meshkeep.worker.internal.ownership;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.event.ReleaseWanted;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.internal.game.Callbacks;
import dev.meshkeep.worker.internal.game.Promise;
import dev.meshkeep.worker.internal.log.Promises;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Claims of several keys. Every worker takes them one by one in the same order, and keeps from the others only those before the
 * one that it waits for, so no cycle of waits can form.
 */
public final class JointClaims {
    private static final class Claim {
        final List<String> asked;
        final List<Map.Entry<String, KeyRequest>> sorted;
        final Promise<List<Object>> result;
        final List<HeldEntity> pinned = new ArrayList<>();

        @Nullable
        Promise<Object> step;

        Claim(List<String> asked, SortedMap<String, KeyRequest> requests, Promise<List<Object>> result) {
            this.asked = asked;
            this.sorted = List.copyOf(requests.entrySet());
            this.result = result;
        }
    }

    /** Those who have asked for a pinned entity, and the claims of this worker that have come since. */
    private record Line(Map<Long, ReleaseWanted> others, List<Claim> own) {}

    private final Roster roster;
    private final Promises promises;
    private final KeyClaims keyClaims;
    private final Evictions evictions;
    private final Callbacks callbacks;
    private final Map<HeldEntity, Line> lines = new HashMap<>();

    public JointClaims(
            Roster roster, Promises promises, KeyClaims keyClaims, Evictions evictions, Callbacks callbacks) {
        this.roster = roster;
        this.promises = promises;
        this.keyClaims = keyClaims;
        this.evictions = evictions;
        this.callbacks = callbacks;
    }

    public Promise<List<Object>> claim(List<String> keys, SortedMap<String, KeyRequest> requests) {
        Claim claim = new Claim(keys, requests, promises.open("the claim of " + requests.keySet()));
        claim.result.whenSettled(() -> {
            if (claim.step != null) claim.step.cancel();
            // A game that looks at the result after the poll must still find them here.
            callbacks.postAfter(Duration.ZERO, () -> unpin(claim));
        });
        if (keys.stream().allMatch(key -> roster.withKey(key) != null)) {
            // In the next poll, or a callback that claims again would never let this one end.
            callbacks.postAfter(Duration.ZERO, () -> advance(claim));
        } else {
            callbacks.post(() -> advance(claim));
        }
        return claim.result;
    }

    /** Keeps a worker's request for a pinned entity until later, and says whether it did. A tool takes keys in any order. */
    public boolean defer(ReleaseWanted wanted) {
        HeldEntity entity = roster.withKey(wanted.getKey());
        if (entity == null || !entity.isPinned() || wanted.getClaimant() == 0) return false;
        lines.computeIfAbsent(entity, unused -> new Line(new LinkedHashMap<>(), new ArrayList<>()))
                .others()
                .put(wanted.getClaimant(), wanted);
        return true;
    }

    private void advance(Claim claim) {
        if (claim.result.isDone()) return;
        if (claim.pinned.stream().anyMatch(HeldEntity::isGone)) unpin(claim);
        while (claim.pinned.size() < claim.sorted.size()) {
            Map.Entry<String, KeyRequest> next = claim.sorted.get(claim.pinned.size());
            HeldEntity here = roster.withKey(next.getKey());
            if (here == null
                    || !here.definition
                            .name()
                            .equals(next.getValue().definition().name())) {
                ask(claim, next.getKey(), next.getValue());
                return;
            }
            Line line = lines.get(here);
            if (line != null) {
                // Or claims that overlap would keep it from the others for ever.
                line.own().add(claim);
                return;
            }
            here.pin(1);
            claim.pinned.add(here);
        }
        claim.result.succeed(claim.asked.stream()
                .map(key -> requireNonNull(roster.withKey(key)).object)
                .toList());
    }

    private void ask(Claim claim, String key, KeyRequest request) {
        try {
            claim.step = keyClaims.claim(key, request);
            claim.step
                    .then(entity -> advance(claim))
                    .otherwise(why -> claim.result.fail(why.kind(), "failed, as " + why.getMessage(), why.getCause()));
        } catch (IllegalArgumentException e) {
            claim.result.fail(MeshException.Kind.UNREADABLE, "failed, as " + e.getMessage(), e);
        }
    }

    private void unpin(Claim claim) {
        for (HeldEntity entity : claim.pinned) {
            entity.pin(-1);
            Line line = entity.isPinned() ? null : lines.remove(entity);
            if (line == null) continue;
            line.others().values().forEach(evictions::releaseOnRequest);
            line.own().forEach(waiting -> callbacks.post(() -> advance(waiting)));
        }
        claim.pinned.clear();
    }
}
