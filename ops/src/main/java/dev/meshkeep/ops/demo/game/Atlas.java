package dev.meshkeep.ops.demo.game;

import dev.meshkeep.space.Area;
import dev.meshkeep.space.ChunkCoord;
import dev.meshkeep.space.ChunkGrid;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.Whereabouts;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The map: districts that the world file lists, and around them open sea, whose chunks exist while a player is near. */
public final class Atlas {
    public static final float CELL = 64;

    private static final ChunkGrid GRID = ChunkGrid.planar("", CELL);
    private static final int COLUMNS = 6;
    private static final int SEA_CELLS = 2;
    private static final List<String> NAMES = List.of(
            "north-cape",
            "saltmarsh",
            "gull-harbour",
            "pinewood",
            "high-moor",
            "east-light",
            "west-harbour",
            "millbrook",
            "market-cross",
            "old-town",
            "quarry",
            "fox-hollow",
            "reedbank",
            "orchard",
            "kings-road",
            "barley-field",
            "foundry",
            "east-harbour",
            "smugglers-cove",
            "dunes",
            "vineyard",
            "south-harbour",
            "lagoon",
            "lands-end");

    public static final List<Area> DISTRICTS = IntStream.range(0, NAMES.size())
            .mapToObj(i -> {
                Area cell = GRID.chunk(new ChunkCoord(i % COLUMNS, 0, i / COLUMNS));
                return new Area(NAMES.get(i), "", "", cell.centre(), cell.size(), "");
            })
            .toList();

    private Atlas() {}

    static boolean isDistrict(Area area) {
        return area.part().isEmpty();
    }

    static boolean isHarbour(String containerId) {
        return containerId.endsWith("-harbour");
    }

    /** The district or chunk at a position, unless that is off the map. */
    static Optional<Area> at(Vec3 position) {
        ChunkCoord cell = GRID.coordOf(position);
        if (isWithin(cell, 0)) return Optional.of(DISTRICTS.get(cell.z() * COLUMNS + cell.x()));
        return isWithin(cell, SEA_CELLS) ? Optional.of(GRID.chunk(cell)) : Optional.empty();
    }

    /** The area that a record names. */
    static Area of(Whereabouts place) {
        return GRID.coordOf(place.containerId(), place.part())
                .map(GRID::chunk)
                .orElseGet(() -> DISTRICTS.get(NAMES.indexOf(place.containerId())));
    }

    /** The chunks of sea that can be seen from an area. */
    static List<Area> seaAround(Area area) {
        return GRID.around(area.centre(), 1).stream()
                .flatMap(chunk -> at(chunk.centre()).stream())
                .filter(near -> !isDistrict(near))
                .toList();
    }

    private static boolean isWithin(ChunkCoord cell, int margin) {
        return cell.x() >= -margin
                && cell.x() < COLUMNS + margin
                && cell.z() >= -margin
                && cell.z() < NAMES.size() / COLUMNS + margin;
    }
}
