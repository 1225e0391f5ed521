package dev.meshkeep.history.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.schemas.event.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** An index that one pass over a whole world has made. Each load takes another. */
public final class ScannedIndex implements WorldIndex {
    private final World world;
    private final KeyTable existing = new KeyTable();
    private final Map<String, List<String>> cargo = new HashMap<>();
    private final Set<String> selected = new HashSet<>();

    /** It closes the world. */
    public ScannedIndex(World world, Selection selection) {
        this.world = world;
        try {
            world.forEach(row -> {
                Location at = row.entity().getLocation();
                existing.put(row.key().getBytes(UTF_8), 0, false);
                if (selection.names(row.key(), at)) selected.add(row.key());
                if (!at.getCarrier().isEmpty())
                    cargo.computeIfAbsent(at.getCarrier(), carrier -> new ArrayList<>())
                            .add(row.key());
            });
        } catch (RuntimeException e) {
            world.close();
            throw e;
        }
    }

    @Override
    public Origin origin() {
        return world.origin();
    }

    @Override
    public List<Version> leftOut() {
        return world.leftOut();
    }

    @Override
    public Set<String> selected() {
        return selected;
    }

    @Override
    public Set<String> cargoOf(Set<String> carriers) {
        return carriers.stream()
                .flatMap(carrier -> cargo.getOrDefault(carrier, List.of()).stream())
                .collect(Collectors.toSet());
    }

    @Override
    public boolean has(String key) {
        return existing.get(key.getBytes(UTF_8)) != KeyTable.ABSENT;
    }

    @Override
    public void load(Set<String> keys, Consumer<Row> action) {
        world.only(row -> keys.contains(row.key())).forEach(action);
    }

    @Override
    public void close() {
        world.close();
    }
}
