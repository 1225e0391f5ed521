package dev.meshkeep.orchestrator.world;

import dev.meshkeep.orchestrator.world.Node.Mistake;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Refuses two things before SnakeYAML meets them: a control character, which it would report without its line, and a
 * word or comment that has no end, on which its time is quadratic.
 */
final class YamlText extends FilterReader {
    private static final int MAX_RUN = 16 * Tree.MAX_TEXT;

    /** Spaces that YAML does not take for such, where they stand in place of one, by line. */
    private final NavigableMap<Integer, Mistake> oddSpaces = new TreeMap<>();

    private char before = ' ';
    private boolean inIndent = true;
    private boolean inComment;
    private int line = 1;
    private int column;
    private int run;

    YamlText(Reader in) {
        super(in);
    }

    /** The parser has found a value, so a long line is merely a line of many. */
    void madeProgress(int atLine) {
        run = 0;
        oddSpaces.headMap(atLine).clear();
    }

    /** The parser stumbles only on the line after a key that a no-break space or a missing colon has spoilt. */
    Mistake explain(MarkedYAMLException e) {
        Map.Entry<Integer, Mistake> odd =
                oddSpaces.floorEntry(e.getProblemMark().getLine() + 1);
        if (odd != null) return odd.getValue();
        Mark at = "while scanning a simple key".equals(e.getContext()) ? e.getContextMark() : e.getProblemMark();
        return new Mistake(at.getLine() + 1, at.getColumn() + 1, "not YAML: " + e.getProblem());
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        for (int i = offset; i < offset + count; i++) check(buffer[i]);
        return count;
    }

    private void check(char c) {
        column++;
        noteOddSpace(c);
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

    private void noteOddSpace(char c) {
        boolean odd = c != ' ' && Character.getType(c) == Character.SPACE_SEPARATOR;
        if (odd
                && !inComment
                && (inIndent || before == ':' || before == '-')
                && !oddSpaces.containsKey(line)
                && oddSpaces.size() < MAX_RUN) {
            oddSpaces.put(
                    line,
                    new Mistake(line, column, "not YAML: U+%04X looks like a space, and is none".formatted((int) c)));
        }
        inComment = c != '\n' && (inComment || (c == '#' && Character.isWhitespace(before)));
        inIndent = c == '\n' || (inIndent && c == ' ');
        before = c;
    }
}
