package dev.meshkeep.history.replay;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.state.SchemaCatalog;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The entities and stored messages that existed at one moment, which need not fit in memory. For one thread. */
public interface World extends AutoCloseable {
    Origin origin();

    /** The schemas that its states point to. A file may know them only once {@link #forEach} has been through it. */
    default SchemaCatalog schemas() {
        return new SchemaCatalog();
    }

    /** Meets each entity once, in no particular order. Every call meets the same ones. */
    void forEach(Consumer<Row> action);

    /** The versions of atomic saves that are left out, because they or a save before them were only partly there. */
    default List<Version> leftOut() {
        return List.of();
    }

    /** Where the entity that {@link #forEach} has just met stands in the source, for messages. */
    default String position() {
        return "";
    }

    /** A view that shows each entity to a watcher as it is met. */
    default World watched(Consumer<Row> watcher) {
        return only(row -> {
            watcher.accept(row);
            return true;
        });
    }

    /** A view of some entities. Closing it closes this world. */
    default World only(Predicate<Row> wanted) {
        return inTurn(List.of(wanted));
    }

    /** A view that goes through the world once for each condition, and meets what passes it. */
    default World inTurn(List<Predicate<Row>> passes) {
        World whole = this;
        return new World() {
            @Override
            public Origin origin() {
                return whole.origin();
            }

            @Override
            public void forEach(Consumer<Row> action) {
                for (Predicate<Row> wanted : passes) {
                    whole.forEach(row -> {
                        if (wanted.test(row)) action.accept(row);
                    });
                }
            }

            @Override
            public SchemaCatalog schemas() {
                return whole.schemas();
            }

            @Override
            public List<Version> leftOut() {
                return whole.leftOut();
            }

            @Override
            public String position() {
                return whole.position();
            }

            @Override
            public void close() {
                whole.close();
            }
        };
    }

    @Override
    void close();
}
