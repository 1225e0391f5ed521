package dev.meshkeep.worker.internal.containers;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Claim;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.Page;
import dev.meshkeep.schemas.event.PlaceClaim;
import dev.meshkeep.schemas.event.PlaceResult;
import dev.meshkeep.schemas.event.Unclaim;
import dev.meshkeep.worker.internal.log.Inbox;
import dev.meshkeep.worker.internal.log.Outbox;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * Claims the records of containers and carriers from every partition. A few pages are on their way at a time, each for up
 * to 256 places, so neither side does unbounded work or waits for the other, and the inbox stays short.
 */
public final class Restores {
    /** The claim of one place, under one epoch. */
    private static final class Wanted {
        final PlaceClaim claim;
        final LongConsumer onFirstPass;
        final BitSet unfinished = new BitSet();
        long records;
        boolean dropped;

        Wanted(PlaceClaim claim, LongConsumer onFirstPass) {
            this.claim = claim;
            this.onFirstPass = onFirstPass;
        }
    }

    private static final class Lane {
        /** Places that need a pass from their start. One that is being paged may stand here again. */
        final Set<Wanted> queued = new LinkedHashSet<>();

        /** The places of each page that is on its way, by the sequence number of its request. */
        final Map<Long, List<Wanted>> onTheWay = new HashMap<>();
    }

    private static final int PAGES_AT_ONCE = 16;

    private final Outbox outbox;
    private final Inbox inbox;
    private final List<Lane> lanes;
    private final Map<String, Wanted> byPlace = new HashMap<>();
    private final Set<String> toUnclaim = new LinkedHashSet<>();

    public Restores(Outbox outbox, Inbox inbox) {
        this.outbox = outbox;
        this.inbox = inbox;
        this.lanes = Stream.generate(Lane::new).limit(outbox.partitions()).toList();
    }

    /** Claims a place. The callback gets the number of records there, once every partition has had one full pass. */
    public void claim(String place, long epoch, boolean everything, LongConsumer onFirstPass) {
        drop(place);
        toUnclaim.remove(place);
        Wanted wanted = new Wanted(new PlaceClaim(place, epoch, everything), onFirstPass);
        wanted.unfinished.set(0, lanes.size());
        byPlace.put(place, wanted);
        lanes.forEach(lane -> lane.queued.add(wanted));
    }

    public void claimAgain(int partition, List<String> places) {
        places.stream().map(byPlace::get).filter(Objects::nonNull).forEach(lanes.get(partition).queued::add);
    }

    /** Gives a place up. Its callback never runs. */
    public void drop(String place) {
        Wanted wanted = byPlace.remove(place);
        if (wanted == null) return;
        wanted.dropped = true;
        lanes.forEach(lane -> lane.queued.remove(wanted));
        toUnclaim.add(place);
    }

    public void sendRequests() {
        while (!toUnclaim.isEmpty()) {
            Unclaim unclaim = new Unclaim(takeFirst(toUnclaim));
            for (int partition = 0; partition < lanes.size(); partition++) outbox.addTo(partition, unclaim);
        }
        for (int partition = 0; partition < lanes.size(); partition++) {
            Lane lane = lanes.get(partition);
            while (lane.onTheWay.size() * lanes.size() < PAGES_AT_ONCE && !lane.queued.isEmpty()) {
                ask(partition, takeFirst(lane.queued), "");
            }
        }
    }

    private void ask(int partition, List<Wanted> places, String after) {

        Claim claim = new Claim(places.stream().map(wanted -> wanted.claim).toList(), after);
        lanes.get(partition).onTheWay.put(outbox.addTo(partition, claim), places);
    }

    /** Has each grant of a page taken in, as a step of its own. */
    public void paged(int partition, long sequence, Page page, Consumer<Grant> onGrant) {
        List<Wanted> places = requireNonNull(lanes.get(partition).onTheWay.remove(sequence));
        List<PlaceResult> results = page.getResults();
        int finished = page.getAfter().isEmpty() ? results.size() : results.size() - 1;
        for (int i = 0; i < results.size(); i++)
            places.get(i).records += results.get(i).getRecords();

        // The next page is on its way while the game takes this one.
        List<Wanted> rest =
                places.stream().skip(finished).filter(wanted -> !wanted.dropped).toList();

        if (!rest.isEmpty()) {
            ask(partition, rest, places.get(finished).dropped ? "" : page.getAfter());
            outbox.send();
        }

        for (Grant grant : page.getGrants()) inbox.later(() -> onGrant.accept(grant));
        inbox.later(() -> places.subList(0, finished).forEach(wanted -> finish(wanted, partition)));
    }

    private static void finish(Wanted wanted, int partition) {
        if (wanted.dropped || !wanted.unfinished.get(partition)) return;
        wanted.unfinished.clear(partition);
        if (wanted.unfinished.isEmpty()) wanted.onFirstPass.accept(wanted.records);
    }

    private static <T> List<T> takeFirst(Set<T> from) {
        List<T> taken = from.stream().limit(Limits.MAX_PLACES_PER_CLAIM).toList();
        taken.forEach(from::remove);
        return taken;
    }
}
