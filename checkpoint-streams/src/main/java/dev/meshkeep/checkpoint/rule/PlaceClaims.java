package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Claim;
import dev.meshkeep.schemas.event.ClaimAgain;
import dev.meshkeep.schemas.event.ClaimRow;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Page;
import dev.meshkeep.schemas.event.PlaceClaim;
import dev.meshkeep.schemas.event.PlaceResult;
import dev.meshkeep.schemas.event.WatchRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Grants the records of a container or carrier to its claimant, and calls it back when there are more. */
final class PlaceClaims {
    private static final int RECORDS_PER_PAGE = 4_096;
    private static final int BYTES_PER_PAGE = 1 << 20;
    private static final ControlRow WATCH = new ControlRow(new WatchRow());

    private final Ledger ledger;
    private final Senders senders;
    private final Replies replies;
    private final Watchers watchers;
    private final Pauses pauses;
    private final Mailboxes mailboxes;

    PlaceClaims(Ledger ledger, Senders senders, Replies replies, Watchers watchers, Mailboxes mailboxes) {
        this.mailboxes = mailboxes;
        this.ledger = ledger;
        this.senders = senders;
        this.replies = replies;
        this.watchers = watchers;
        this.pauses = new Pauses(ledger);
    }

    Page page(long claimant, Claim claim) {
        Page page = new Page(new ArrayList<>(), new ArrayList<>(), "");
        String after = claim.getAfter();
        int room = RECORDS_PER_PAGE;
        long bytes = 0;
        for (PlaceClaim place : claim.getPlaces()) {
            PlaceResult result = new PlaceResult(0, 0);
            page.getResults().add(result);
            List<String> keys = register(claimant, place) ? ledger.keysIn(place.getPlace(), after, room) : List.of();
            for (String key : keys) {
                Grant grant = offer(claimant, place, key, result);
                if (grant != null) {
                    page.getGrants().add(grant);
                    bytes += sizeOf(grant);
                }
                if (--room == 0 || bytes >= BYTES_PER_PAGE) {
                    page.setAfter(key);
                    return page;
                }
            }
            after = "";
        }
        return page;
    }

    void unclaim(long sender, List<String> places) {
        for (String place : places) {
            ClaimRow claim = liveClaim(place);
            if (claim != null && claim.getClaimant() == sender) ledger.removeRow(claimName(place));
        }
    }

    /** A record has no holder now. */
    void announce(Header header) {
        ClaimRow claim = header.restorable() ? liveClaim(header.place()) : null;
        if (claim != null && header.isOfferedUnder(claim.getEpoch())) {
            replies.tell(claim.getClaimant(), new ClaimAgain(List.of(header.place())));
        }
    }

    /**
     * A record has a new holder or place. A claimant's own death brings a new claim anyway, so only records that are
     * held by someone else need an index, and a fence costs no more than those.
     */
    void watch(Header header) {
        ClaimRow claim = header.restorable() ? liveClaim(header.place()) : null;
        if (claim != null && claim.getClaimant() != header.holder()) {
            String name = watchPrefix(header.holder()) + header.place();
            if (ledger.row(name) == null) ledger.putRow(name, WATCH);
        }
    }

    void afterFence(long incarnation) {
        String prefix = watchPrefix(incarnation);
        Map<Long, List<String>> byClaimant = new TreeMap<>();
        for (String name : ledger.rowNames(prefix)) {
            ledger.removeRow(name);
            String place = name.substring(prefix.length());
            ClaimRow claim = liveClaim(place);
            if (claim != null) {
                byClaimant
                        .computeIfAbsent(claim.getClaimant(), c -> new ArrayList<>())
                        .add(place);
            }
        }
        byClaimant.forEach((claimant, places) -> {
            for (int from = 0; from < places.size(); from += Limits.MAX_PLACES_PER_CLAIM) {
                int to = Math.min(places.size(), from + Limits.MAX_PLACES_PER_CLAIM);
                replies.tell(claimant, new ClaimAgain(places.subList(from, to)));
            }
        });
    }

    private boolean register(long claimant, PlaceClaim place) {
        ClaimRow latest = liveClaim(place.getPlace());
        if (latest != null && latest.getEpoch() > place.getEpoch()) return false;
        ClaimRow claim = new ClaimRow(claimant, place.getEpoch());
        if (!claim.equals(latest)) ledger.putRow(claimName(place.getPlace()), new ControlRow(claim));
        return true;
    }

    /** Nobody waits by key for a record without a holder or pause, so a grant here passes no queue. */
    private @Nullable Grant offer(long claimant, PlaceClaim place, String key, PlaceResult result) {
        Header header = Objects.requireNonNull(ledger.header(key), key);
        result.setRecords(result.getRecords() + 1);
        if (senders.isAlive(header.holder())) {
            result.setHeld(result.getHeld() + 1);
            if (header.holder() != claimant) watch(header);
            return null;
        }
        if (pauses.has(key)) return null;
        if (!place.getEverything() && !header.isOfferedUnder(place.getEpoch())) return null;
        EntityRecord granted = Versions.granted(ledger.record(key), claimant);
        Header next = Header.of(granted);
        ledger.put(key, granted, next);
        watchers.stored(key, header, next, granted.getEntity());
        mailboxes.changedHands(key);
        return Versions.grantOf(key, granted);
    }

    private @Nullable ClaimRow liveClaim(String place) {
        ControlRow row = ledger.row(claimName(place));
        return row != null && row.getBody() instanceof ClaimRow claim && senders.isAlive(claim.getClaimant())
                ? claim
                : null;
    }

    /** At least two thirds of the encoded size, which the topics' limit allows for. */
    private static int sizeOf(Grant grant) {
        Entity entity = grant.getEntity();
        Location at = entity.getLocation();
        int chars = grant.getKey().length()
                + entity.getTypeName().length()
                + entity.getName().length()
                + at.getScope().length()
                + at.getContainer().length()
                + at.getPart().length()
                + at.getCarrier().length();
        return 80 + 2 * chars + entity.getState().remaining();
    }

    private static String claimName(String place) {
        return "claim/" + place;
    }

    private static String watchPrefix(long holder) {
        return "watch/" + Topics.hex(holder) + "/";
    }
}
