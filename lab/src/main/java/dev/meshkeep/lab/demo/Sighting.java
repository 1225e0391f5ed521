package dev.meshkeep.lab.demo;

import dev.meshkeep.ops.demo.game.Atlas;
import dev.meshkeep.ops.demo.game.Merchant;
import dev.meshkeep.ops.demo.game.Thing;

/** A thing as a worker had it at one moment. */
record Sighting(String key, long atMs, float x, float z, long deals, long confirmedDeals) {
    static Sighting of(String key, Thing thing) {
        return new Sighting(
                key,
                System.currentTimeMillis(),
                thing.position().x(),
                thing.position().z(),
                thing instanceof Merchant merchant ? merchant.deals() : 0,
                thing instanceof Merchant merchant ? merchant.confirmedDeals() : 0);
    }

    /** Reads the words of a line after its first. */
    static Sighting fromWords(String[] words) {
        return new Sighting(
                words[1],
                Long.parseLong(words[2]),
                Float.parseFloat(words[3]),
                Float.parseFloat(words[4]),
                Long.parseLong(words[5]),
                Long.parseLong(words[6]));
    }

    String toWords() {
        return key + " " + atMs + " " + x + " " + z + " " + deals + " " + confirmedDeals;
    }

    /** Positions are local, so one that is nearly a whole cell away is just across a border. */
    double metresFrom(Sighting other) {
        return Math.hypot(Math.IEEEremainder(x - other.x, Atlas.CELL), Math.IEEEremainder(z - other.z, Atlas.CELL));
    }
}
