package dev.meshkeep.orchestrator.planner;

/** An axis-aligned box in metres, by its centre and its size. A flat world may have a size of zero on one axis. */
public record Box(double x, double y, double z, double sizeX, double sizeY, double sizeZ) {
    /** The largest coordinate or size. */
    public static final double MAX_METRES = 1e15;

    /** For a container with no place of its own, such as a carried one. It has no neighbours. */
    public static final Box NOWHERE = new Box(0, 0, 0, 0, 0, 0);

    public Box {
        if (!(Math.max(Math.abs(x), Math.max(Math.abs(y), Math.abs(z))) <= MAX_METRES)) {
            throw new IllegalArgumentException("a centre must be within 1e15 of the origin");
        }
        if (!(Math.min(sizeX, Math.min(sizeY, sizeZ)) >= 0 && Math.max(sizeX, Math.max(sizeY, sizeZ)) <= MAX_METRES)) {
            throw new IllegalArgumentException("a size must not be negative or over 1e15");
        }
    }

    double centre(int axis) {
        return axis == 0 ? x : axis == 1 ? y : z;
    }

    double size(int axis) {
        return axis == 0 ? sizeX : axis == 1 ? sizeY : sizeZ;
    }
}
