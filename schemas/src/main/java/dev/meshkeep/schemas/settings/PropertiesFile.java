package dev.meshkeep.schemas.settings;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/** A file of settings: Java's properties format, in UTF-8. */
public final class PropertiesFile {
    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_KEY_LENGTH = 256;
    private static final String NOT_UTF_8 = "it is not UTF-8 text; save it as that";
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|'[^']*'");
    private static final Pattern COMMENT = Pattern.compile("\\s#|^#\\s");
    private static final Pattern PASSWORD_KEY = Pattern.compile("password|secret|jaas");

    private PropertiesFile() {}

    /**
     * The values, without white space or quotes around them.
     *
     * @throws IllegalArgumentException with the file's name and the cause, if its content could be misread
     */
    public static Map<String, String> read(Path file) throws IOException {
        try {
            if (Files.size(file) > MAX_BYTES) throw new IllegalArgumentException("it is over the limit of 1 MiB");
            return parse(Files.readString(file));
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(file + ": " + NOT_UTF_8, e);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        }
    }

    private static Map<String, String> parse(String text) throws IOException {
        // UTF-16 without a byte-order mark is valid UTF-8, with a NUL beside each letter.
        if (text.indexOf('\0') >= 0) throw new IllegalArgumentException(NOT_UTF_8);
        Map<String, String> values = new HashMap<>();
        Properties reader = new Properties() {
            @Override
            public synchronized Object put(Object key, Object value) {
                String earlier = values.put(checked((String) key), valueOf((String) key, (String) value));
                if (earlier != null && !earlier.equals(values.get(key))) {
                    throw new IllegalArgumentException("'%s' is set twice, to different values".formatted(key));
                }
                return value;
            }
        };
        reader.load(new StringReader(text.replaceFirst("^\uFEFF", "")));
        return values;
    }

    /** A value without the white space or the pair of quotes around it. */
    public static String unquoted(String value) {
        return value.strip().replaceFirst("^([\"'])([^\"']*)\\1$", "$2");
    }

    /** The format takes a comment after a value for a part of it, which would quietly name another folder or token. */
    private static String valueOf(String key, String typed) {
        if (!PASSWORD_KEY.matcher(key).find()
                && COMMENT.matcher(QUOTED.matcher(typed).replaceAll("_")).find()) {
            throw new IllegalArgumentException(
                    "'%s' has a # after a space; give a comment a line of its own, or put the whole value in quotes"
                            .formatted(key));
        }
        return unquoted(typed);
    }

    /** What follows the odd character is not shown, since it may be the value, and a secret. */
    private static String checked(String key) {
        if (key.length() > MAX_KEY_LENGTH)
            throw new IllegalArgumentException("a key is over the limit of 256 characters");
        for (int at = 0; at < key.length(); at++) {
            int odd = key.codePointAt(at);
            if (odd < '!' || odd > '~') {
                throw new IllegalArgumentException("a key has the character U+%04X (%s) %s; remove it"
                        .formatted(
                                odd,
                                Character.getName(odd),
                                at == 0 ? "at its start" : "after '" + key.substring(0, at) + "'"));
            }
        }
        return key;
    }
}
