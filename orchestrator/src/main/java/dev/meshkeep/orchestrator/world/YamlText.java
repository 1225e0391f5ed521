package dev.meshkeep.orchestrator.world;

import dev.meshkeep.orchestrator.world.Node.Mistake;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Refuses two things before SnakeYAML meets them: a control character, which it would report without its line, and a
 * word or comment that has no end, on which its time is quadratic.
 */
final class YamlText extends FilterReader {
    private static final int MAX_RUN = 16 * Tree.MAX_TEXT;

    private int line = 1;
    private int column;
    private int run;

    YamlText(Reader in) {
        super(in);
    }

    /** The parser has found a value, so a long line is merely a line of many. */
    void madeProgress() {
        run = 0;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        for (int i = offset; i < offset + count; i++) check(buffer[i]);
        return count;
    }

    private void check(char c) {
        column++;
        if (c == '\n') {
            line++;
            column = 0;
            run = 0;
        } else if (++run > MAX_RUN) {
            throw new Mistake(line, column, Tree.TOO_LONG);
        } else if (!Character.isSurrogate(c) && !StreamReader.isPrintable(c)) {
            throw new Mistake(line, column, "YAML cannot hold the character U+%04X".formatted((int) c));
        }
    }
}
