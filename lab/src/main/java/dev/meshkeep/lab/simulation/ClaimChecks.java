package dev.meshkeep.lab.simulation;

import dev.meshkeep.schemas.event.Claim;
import dev.meshkeep.schemas.event.Fence;
import dev.meshkeep.schemas.event.Page;
import dev.meshkeep.schemas.event.PlaceClaim;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Unclaim;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Checks that a claim gets nothing from a place that a live worker has claimed under a later epoch. */
final class ClaimChecks {
    private record Spot(int partition, String place) {}

    private record Latest(long claimant, long epoch) {}

    private record Asked(long sender, long sequence) {}

    private final Map<Spot, Latest> latest = new HashMap<>();

    /** The claims that await their page, and whose first place was overtaken when they were judged. */
    private final Set<Asked> overtaken = new HashSet<>();

    /** Follows the first place of each claim, the only one that its page is sure to reach. */
    void onRequest(int partition, Request request, boolean isFenced) {
        long sender = request.getSender();
        if (request.getBody() instanceof Fence fence) {
            latest.values().removeIf(claim -> claim.claimant() == fence.getIncarnation());
        } else if (request.getBody() instanceof Unclaim unclaim) {
            unclaim.getPlaces()
                    .forEach(place -> latest.computeIfPresent(
                            new Spot(partition, place), (spot, claim) -> claim.claimant() == sender ? null : claim));
        } else if (request.getBody() instanceof Claim claim) {
            PlaceClaim first = claim.getPlaces().get(0);
            Spot spot = new Spot(partition, first.getPlace());
            Latest before = latest.get(spot);
            if (isFenced) {
                latest.remove(spot);
            } else if (before != null && before.epoch() > first.getEpoch()) {
                overtaken.add(new Asked(sender, request.getSequence()));
            } else {
                latest.put(spot, new Latest(sender, first.getEpoch()));
            }
            claim.getPlaces().stream().skip(1).forEach(other -> latest.remove(new Spot(partition, other.getPlace())));
        }
    }

    void onReply(long receiver, Reply reply) {
        if (reply.getBody() instanceof Page page && overtaken.remove(new Asked(receiver, reply.getSequence()))) {
            Guarantee.ONE_WRITER.require(
                    page.getResults().get(0).getRecords() == 0, "a claim was served after a later one");
        }
    }
}
