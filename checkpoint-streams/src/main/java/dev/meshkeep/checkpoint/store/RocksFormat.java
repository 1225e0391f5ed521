package dev.meshkeep.checkpoint.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.query.engine.Range;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * RocksDB's keys and values. No stored text holds NUL, so it ends a place, a scope or a type.
 *
 * <pre>
 * f key          how the record is filed: whether it is owned or a tombstone, its place, scope and type
 * p place 0 key  the record as it stands in the changelog, so that a container is one scan
 * t type 0 key   nothing: an index. A key that starts with its type and a colon needs none
 * c scope 0 key  the same, but for the public world
 * o key          the same, of the owned records
 * x id           the definition of a {@link FieldIndex}
 * i id value key nothing: its entry, with the value as a sort key
 * r name         a control row
 * s scope        the number of records in the scope
 * m name         a fact about the store itself
 * </pre>
 */
final class RocksFormat {
    /** The keys of the index entries or of an index, from one key until before another, or with null to the end. */
    record Stretch(String prefix, String from, @Nullable String until) {
        boolean reaches(String key) {
            return until == null || Ledger.KEY_ORDER.compare(key, until) < 0;
        }
    }

    /** A store with another version is rebuilt from the changelogs. */
    static final int VERSION = 3;

    /** But for this one, which lacks nothing that cannot be added. */
    static final int WITHOUT_FIELD_INDEXES = 2;

    static final String INDEX_ENTRIES = "f";
    static final String RECORDS = "p";
    static final String FIELD_INDEXES = "x";
    static final String ROWS = "r";
    static final String SCOPES = "s";

    static final String ORIGIN = "morigin";
    static final String COUNT = "mcount";
    static final String ENTITIES_OFFSET = "mentities";
    static final String CONTROL_OFFSET = "mcontrol";
    static final String CHECKPOINTED_AT = "mtime";

    static final Range EVERYTHING = Range.only(new byte[0]);

    private static final String OWNED = "o";

    private RocksFormat() {}

    static String recordsIn(String place) {
        return RECORDS + place + '\0';
    }

    static byte[] entriesOf(String fieldIndex) {
        return ("i" + fieldIndex).getBytes(UTF_8);
    }

    /** The prefixes of the indexes that list a record. Most are in the public world, so listing those would narrow little. */
    static List<String> indexesOf(String key, @Nullable IndexEntry indexEntry) {
        if (indexEntry == null || indexEntry.deleted()) return List.of();
        List<String> indexes = new ArrayList<>();
        if (!key.startsWith(indexEntry.type() + ':')) indexes.add(ofType(indexEntry.type()));
        if (!indexEntry.scope().isEmpty()) indexes.add(inScope(indexEntry.scope()));
        if (indexEntry.owned()) indexes.add(OWNED);
        return indexes;
    }

    /** Stretches in the order of their keys, which have every key that a filter matches, and likely few others. */
    static List<Stretch> stretchesFor(Filter filter) {
        String scope = filter.scope();
        String type = filter.typeName();
        if (scope != null && !scope.isEmpty()) return List.of(new Stretch(inScope(scope), "", null));
        if (Boolean.TRUE.equals(filter.owned())) return List.of(new Stretch(OWNED, "", null));
        if (type == null) return List.of(new Stretch(INDEX_ENTRIES, "", null));
        return List.of(
                new Stretch(ofType(type), "", type + ':'),
                new Stretch(INDEX_ENTRIES, type + ':', type + ';'),
                new Stretch(ofType(type), type + ';', null));
    }

    private static String ofType(String type) {
        return "t" + type + '\0';
    }

    private static String inScope(String scope) {
        return "c" + scope + '\0';
    }

    static byte[] encode(IndexEntry indexEntry) {
        char kind = indexEntry.deleted() ? 'd' : indexEntry.owned() ? 'o' : 'e';
        return (kind + indexEntry.place() + '\0' + indexEntry.scope() + '\0' + indexEntry.type()).getBytes(UTF_8);
    }

    static IndexEntry decode(byte[] bytes) {
        String[] texts = new String(bytes, 1, bytes.length - 1, UTF_8).split("\0", -1);
        return new IndexEntry(texts[0], texts[1], texts[2], bytes[0] == 'o', bytes[0] == 'd');
    }
}
