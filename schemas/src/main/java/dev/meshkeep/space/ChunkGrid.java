package dev.meshkeep.space;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Cuts a scope into cubic chunks, or into columns if it is planar.
 *
 * @param scope empty for the public world
 * @param cellSize in metres
 */
public record ChunkGrid(String scope, float cellSize, boolean isPlanar) {
    private static final int MAX_CHUNKS_AROUND = 300_000;

    public ChunkGrid {
        if (!(cellSize > 0 && Float.isFinite(cellSize))) {
            throw new IllegalArgumentException("the cell size must be above 0, not " + cellSize);
        }
    }

    public static ChunkGrid planar(String scope, float cellSize) {
        return new ChunkGrid(scope, cellSize, true);
    }

    public static ChunkGrid volumetric(String scope, float cellSize) {
        return new ChunkGrid(scope, cellSize, false);
    }

    public ChunkCoord coordOf(Vec3 position) {
        return new ChunkCoord(cell(position.x()), isPlanar ? 0 : cell(position.y()), cell(position.z()));
    }

    /** The chunk with this container id and part id, as a record or an {@link Area} gives them. */
    public Optional<ChunkCoord> coordOf(String containerId, String part) {
        return ChunkIds.coordOf(scope, containerId, part);
    }

    public Area chunk(ChunkCoord coord) {
        ChunkCoord at = isPlanar ? new ChunkCoord(coord.x(), 0, coord.z()) : coord;
        Vec3 centre = new Vec3(middle(at.x()), isPlanar ? 0 : middle(at.y()), middle(at.z()));
        return new Area(ChunkIds.of(scope, at), scope, at.part(), centre, new Vec3(cellSize, cellSize, cellSize), "");
    }

    public Area chunkAt(Vec3 position) {
        return chunk(coordOf(position));
    }

    /** The chunk at a position and those up to a number of cells from it along each axis, nearest first. */
    public List<Area> around(Vec3 position, int radius) {
        return near(coordOf(position), radius).stream().map(this::chunk).toList();
    }

    /** Finds the chunk of a record that has no part id, by hashing the cells around a guess, nearest first. */
    public Optional<ChunkCoord> findNear(String containerId, ChunkCoord hint, int radius) {
        return near(hint, radius).stream()
                .filter(coord -> ChunkIds.of(scope, coord).equals(containerId))
                .findFirst();
    }

    private List<ChunkCoord> near(ChunkCoord centre, int radius) {
        if (radius < 0 || Math.pow(2.0 * radius + 1, isPlanar ? 2 : 3) > MAX_CHUNKS_AROUND) {
            throw new IllegalArgumentException("the radius %d must be 0 or more, and cover at most %d chunks"
                    .formatted(radius, MAX_CHUNKS_AROUND));
        }
        List<List<ChunkCoord>> shells = new ArrayList<>();
        for (int shell = 0; shell <= radius; shell++) shells.add(new ArrayList<>());
        int height = isPlanar ? 0 : radius;
        for (int x = -radius; x <= radius; x++) {
            for (int y = -height; y <= height; y++) {
                for (int z = -radius; z <= radius; z++) {
                    shells.get(Math.max(Math.abs(x), Math.max(Math.abs(y), Math.abs(z))))
                            .add(new ChunkCoord(centre.x() + x, isPlanar ? 0 : centre.y() + y, centre.z() + z));
                }
            }
        }
        return shells.stream().flatMap(List::stream).toList();
    }

    private int cell(float metres) {
        double cell = Math.floor((double) metres / cellSize);
        if (!(Math.abs(cell) < Integer.MAX_VALUE / 2.0)) {
            throw new IllegalArgumentException("the coordinate %s is in no chunk".formatted(metres));
        }
        return (int) cell;
    }

    private float middle(int cell) {
        return (float) ((cell + 0.5) * cellSize);
    }
}
