package dev.meshkeep.ops.demo.game;

import java.util.List;
import java.util.Random;

/** What is shipped and traded. */
enum Goods {
    FISH(2),
    TIMBER(5),
    SPICE(8);

    private final int price;

    Goods(int price) {
        this.price = price;
    }

    static Goods any(Random random) {
        return List.of(values()).get(random.nextInt(values().length));
    }

    int price() {
        return price;
    }
}
