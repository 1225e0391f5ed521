package dev.meshkeep.worker.internal.ownership;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.event.ClaimKey;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.ReleaseWanted;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.internal.game.FrameClock;
import dev.meshkeep.worker.internal.log.Backlog;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.placing.Releases;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Builds;
import dev.meshkeep.worker.internal.saving.Saves;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives an entity up to whoever wants its key, but only to a claim that was still wanted after this worker's own. The store
 * sees to that for a claim that got the entity from it. One that found the entity here has the others repeat a challenge.
 */
public final class Evictions {
    private static final long DUE = Long.MAX_VALUE;

    /** So that a game which claims a key in every frame cannot keep it from the others for ever. */
    private static final long CHALLENGE_EVERY_NANOS = 2_000_000_000L;

    private static final class Challenge {
        /** A request to release counts only if it repeats this, or a later one. */
        long sequence;

        long sentNanos;

        /** The last claimant that was made to look at the newest state first. */
        long shownTo;
    }

    private record Claim(String key, long claimant) {}

    private final FrameClock clock;
    private final Roster roster;
    private final Outbox outbox;
    private final Backlog backlog;
    private final Builds builds;
    private final Saves saves;
    private final Releases releases;
    private final Wrecks wrecks;
    private final Directory directory;
    private final Map<HeldEntity, Challenge> challenges = new WeakHashMap<>();
    private final Map<Claim, ReleaseWanted> waitingForRoom = new LinkedHashMap<>();

    public Evictions(
            FrameClock clock,
            Roster roster,
            Outbox outbox,
            Backlog backlog,
            Builds builds,
            Saves saves,
            Releases releases,
            Wrecks wrecks,
            Directory directory) {
        this.clock = clock;
        this.roster = roster;
        this.outbox = outbox;
        this.backlog = backlog;
        this.builds = builds;
        this.saves = saves;
        this.releases = releases;
        this.wrecks = wrecks;
        this.directory = directory;
    }

    /** The game has claimed an entity that was here already. */
    void claimedAgain(HeldEntity entity) {
        Challenge challenge = challengeOf(entity);
        if (challenge.sequence == 0 || clock.nowNanos() - challenge.sentNanos >= CHALLENGE_EVERY_NANOS)
            challenge.sequence = DUE;
    }

    /** Not an unload: if whoever asked gives up, the record must come back to its place. */
    public void releaseOnRequest(ReleaseWanted wanted) {
        if (wanted.getClaimant() == 0) wrecks.release(wanted.getKey(), wanted.getEpoch());
        HeldEntity entity = roster.withKey(wanted.getKey());
        if (entity == null || entity.epoch != wanted.getEpoch()) return;
        if (!backlog.hasRoomForReleases()) {
            waitingForRoom.put(new Claim(wanted.getKey(), wanted.getClaimant()), wanted);
            return;
        }
        showIfUnreadable(entity, wanted.getClaimant());
        Challenge challenge = challengeOf(entity);
        if (wanted.getChallenge() >= challenge.sequence) {
            Optional<Holder> next = directory.holder(wanted.getClaimant());
            if (releases.isGivenUp(entity, Departure.Kind.WANTED_ELSEWHERE, next, () -> releaseOnRequest(wanted)))
                releases.letGoWithCargo(entity, Departure.Kind.WANTED_ELSEWHERE, next);
        } else {
            challenge.sequence = Math.min(challenge.sequence, outbox.add(entity.key, new ClaimKey(true, 0L, 0L)));
            challenge.sentNanos = clock.nowNanos();
        }
    }

    /** The oldest request that had to wait, once the backlog has room for the entity's last save. */
    public @Nullable ReleaseWanted takeWaiting() {
        if (waitingForRoom.isEmpty() || !backlog.hasRoomForReleases()) return null;
        return waitingForRoom.remove(waitingForRoom.keySet().iterator().next());
    }

    /** The claimant has judged the record, which may be in an older form than the entity would leave in. */
    private void showIfUnreadable(HeldEntity entity, long claimant) {
        Challenge challenge = challengeOf(entity);
        if (claimant == 0 || challenge.shownTo == claimant) return;
        Member member = directory.member(claimant);
        Entity content = requireNonNull(saves.captureOrLastGood(entity));
        if (member != null && builds.obstacle(member, content).isEmpty()) return;
        challenge.shownTo = claimant;
        challenge.sequence = DUE;
        saves.write(entity, content, "", null);
    }

    private Challenge challengeOf(HeldEntity entity) {
        return challenges.computeIfAbsent(entity, unused -> new Challenge());
    }
}
