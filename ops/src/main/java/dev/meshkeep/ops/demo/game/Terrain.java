package dev.meshkeep.ops.demo.game;

import dev.meshkeep.space.Area;
import dev.meshkeep.space.Vec3;

/** An area's heights. They are costly to make, so one worker bakes them and the others get them from the cache. */
final class Terrain {
    private static final int SIDE = 256;
    private static final int OCTAVES = 6;

    private final byte[] decimetres;

    Terrain(byte[] baked) {
        decimetres = baked;
    }

    /** Names all that the bytes depend on. */
    static String keyOf(Area area) {
        return "terrain-v1:" + (int) area.centre().x() + ":"
                + (int) area.centre().z();
    }

    static byte[] bake(Area area) {
        byte[] heights = new byte[SIDE * SIDE];
        for (int row = 0; row < SIDE; row++) {
            for (int column = 0; column < SIDE; column++) {
                double x = area.centre().x() + (column / (double) SIDE - 0.5) * Atlas.CELL;
                double z = area.centre().z() + (row / (double) SIDE - 0.5) * Atlas.CELL;
                double height = 0;
                for (int octave = 0; octave < OCTAVES; octave++) {
                    double waves = (1 << octave) / 90.0;
                    height += Math.sin(x * waves + octave) * Math.cos(z * waves - octave) / (1 << octave);
                }
                heights[row * SIDE + column] = (byte) (60 + 30 * height);
            }
        }
        return heights;
    }

    float heightAt(Vec3 local) {
        return decimetres[index(local.z()) * SIDE + index(local.x())] / 10f;
    }

    private static int index(float metres) {
        return Math.max(0, Math.min(SIDE - 1, (int) ((metres / Atlas.CELL + 0.5) * SIDE)));
    }
}
