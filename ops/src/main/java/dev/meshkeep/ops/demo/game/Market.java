package dev.meshkeep.ops.demo.game;

import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Persist;
import dev.meshkeep.worker.Question;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Where traders hear of each other. It is in no place: some worker loads it when one asks. */
final class Market {
    /** A trader gives its key, and is told another's, or its own if it is the first. */
    static final Question<String, String> VISIT =
            MessageType.of("visit", String.class).answeredWith(String.class);

    static final EntityType<Market> TYPE = EntityType.onDemand("market", Market::new)
            .annotatedFields()
            .answer(VISIT, (market, trader, tx) -> market.introduce(trader))
            .build();

    static final String SQUARE = TYPE.key("square").key();

    @Persist("traders")
    List<String> traders = new ArrayList<>();

    private String introduce(String trader) {
        if (!traders.contains(trader)) traders.add(trader);
        return traders.get(ThreadLocalRandom.current().nextInt(traders.size()));
    }
}
