package dev.meshkeep.orchestrator.world;

import dev.meshkeep.orchestrator.world.Node.Mistake;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/** Stops a word or comment that has no end, since SnakeYAML takes time that is quadratic in its length. */
final class PacedReader extends FilterReader {
    private static final int MAX_RUN = 16 * Tree.MAX_TEXT;

    private int line = 1;
    private int run;

    PacedReader(Reader in) {
        super(in);
    }

    /** The parser has found a value, so a long line is merely a line of many. */
    void madeProgress() {
        run = 0;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        for (int i = offset; i < offset + count; i++) {
            if (buffer[i] == '\n') {
                line++;
                run = 0;
            } else if (++run > MAX_RUN) {
                throw new Mistake(line, 1, "this line is too long: " + Tree.TOO_LONG);
            }
        }
        return count;
    }
}
