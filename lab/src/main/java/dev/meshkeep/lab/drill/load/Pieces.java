package dev.meshkeep.lab.drill.load;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** The pieces that a worker holds, to pick from at random. */
public final class Pieces {
    private final List<Piece> all = new ArrayList<>();

    public void add(Piece piece) {
        piece.index = all.size();
        all.add(piece);
    }

    public void remove(Piece piece) {
        Piece last = all.remove(all.size() - 1);
        if (last != piece) {
            last.index = piece.index;
            all.set(piece.index, last);
        }
    }

    public int size() {
        return all.size();
    }

    public Piece any() {
        return all.get(ThreadLocalRandom.current().nextInt(all.size()));
    }

    public List<Piece> all() {
        return Collections.unmodifiableList(all);
    }
}
