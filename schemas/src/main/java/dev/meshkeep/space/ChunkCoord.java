package dev.meshkeep.space;

/** A cell of a chunk grid. A planar grid has y = 0. */
public record ChunkCoord(int x, int y, int z) {
    /** The part id that a record in this chunk carries. */
    public String part() {
        return "c/" + x + "/" + y + "/" + z;
    }
}
