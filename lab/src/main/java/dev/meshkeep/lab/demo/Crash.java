package dev.meshkeep.lab.demo;

import dev.meshkeep.lab.rig.Rig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the death of one worker cost: its last frame, compared with what then arrived on the others.
 *
 * @param metresBack the farthest that anything was set back
 * @param dealsUndone deals that were made, counted for each party, and did not come back
 * @param confirmedDealsLost those among them that a client would have been shown
 */
record Crash(int entities, double seconds, double metresBack, long dealsUndone, long confirmedDealsLost) {
    /** Kills a worker, and waits until all that it had is back. */
    static Crash of(Rig rig, Fleet fleet, Fleet.Server victim) {
        fleet.all().forEach(server -> server.sightings().recordArrivals(true));
        victim.process().tell(GameServer.WATCH);
        rig.await("the worker's report", () -> !victim.sightings().lastFrame().isEmpty());
        long killedMs = System.currentTimeMillis();
        victim.process().kill();

        List<Sighting> last = victim.sightings().lastFrame();
        Set<String> keys = last.stream().map(Sighting::key).collect(Collectors.toSet());
        List<Sightings> survivors =
                fleet.running().stream().map(Fleet.Server::sightings).toList();
        Fleet.PLAYERS.stream().filter(keys::contains).forEach(player -> fleet.connect(GameServer.LOG_IN, player));

        Map<String, Sighting> back = new HashMap<>();
        rig.await("the world to come back", () -> {
            survivors.stream()
                    .flatMap(survivor -> survivor.arrivals().stream())
                    .filter(arrival -> keys.contains(arrival.key())
                            && arrival.atMs() > last.get(0).atMs())
                    .forEach(arrival -> back.merge(arrival.key(), arrival, (a, b) -> a.atMs() <= b.atMs() ? a : b));
            return back.size() == keys.size();
        });
        survivors.forEach(survivor -> survivor.recordArrivals(false));

        double metres = 0;
        long undone = 0;
        long lost = 0;
        long backMs = killedMs;
        for (Sighting before : last) {
            Sighting after = Objects.requireNonNull(back.get(before.key()));
            metres = Math.max(metres, after.metresFrom(before));
            undone += Math.max(0, before.deals() - after.deals());
            lost += Math.max(0, before.confirmedDeals() - after.deals());
            backMs = Math.max(backMs, after.atMs());
        }
        return new Crash(keys.size(), (backMs - killedMs) / 1e3, metres, undone, lost);
    }
}
