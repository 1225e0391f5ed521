package dev.meshkeep.schemas.wire;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;

/** What a change of a schema must keep to, so that {@link LaterReader} lets two releases share a mesh. */
final class EvolutionRules {
    private static final Set<String> JUDGED = Set.of("Request", "EntityRecord", "ControlRow");

    private final String event;
    private final List<String> broken = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();

    private EvolutionRules(String event) {
        this.event = event;
    }

    static List<String> brokenBy(Schema earlier, Schema later) {
        EvolutionRules rules = new EvolutionRules(later.getName());
        rules.compare(later.getName(), earlier, later);
        return rules.broken;
    }

    private void compare(String where, Schema earlier, Schema later) {
        if (earlier.getType() != later.getType()
                || (!later.isUnion() && !earlier.getFullName().equals(later.getFullName()))) {
            broken.add(where + " changed its type");
            return;
        }
        switch (later.getType()) {
            case RECORD -> compareRecords(earlier, later);
            case UNION -> compareUnions(where, earlier, later);
            case ENUM -> compareEnums(earlier, later);
            case ARRAY -> compare(where, earlier.getElementType(), later.getElementType());
            case MAP -> compare(where, earlier.getValueType(), later.getValueType());
            default -> {}
        }
    }

    private void compareRecords(Schema earlier, Schema later) {
        if (!seen.add(later.getFullName())) return;
        for (Schema.Field field : earlier.getFields()) {
            require(later.getField(field.name()) != null, "%s.%s is gone".formatted(later.getName(), field.name()));
        }
        for (Schema.Field field : later.getFields()) {
            String where = later.getName() + "." + field.name();
            Schema.Field before = earlier.getField(field.name());
            if (before == null) {
                require(field.hasDefaultValue(), where + " needs a default");
                added(where, field);
            } else {
                int faults = broken.size();
                compare(where, before.schema(), field.schema());
                require(
                        broken.size() > faults || Objects.deepEquals(before.defaultVal(), field.defaultVal()),
                        where + " changed its default");
            }
        }
    }

    private void compareUnions(String where, Schema earlier, Schema later) {
        for (Schema branch : earlier.getTypes()) {
            require(
                    later.getIndexNamed(branch.getFullName()) != null,
                    "%s of %s is gone".formatted(branch.getName(), where));
        }
        for (Schema branch : later.getTypes()) {
            Integer before = earlier.getIndexNamed(branch.getFullName());
            if (before != null) {
                compare(where, earlier.getTypes().get(before), branch);
            } else {
                require(where.equals(event + ".body"), where + " gained a branch, which only a body may");
                added(branch.getName(), branch);
            }
        }
    }

    private void compareEnums(Schema earlier, Schema later) {
        require(
                later.getEnumSymbols().containsAll(earlier.getEnumSymbols()),
                "a symbol of " + later.getName() + " is gone");
        if (!earlier.getEnumSymbols().containsAll(later.getEnumSymbols())) {
            require(earlier.getEnumDefault() != null, later.getName() + " needs a default before it can grow");
            added(later.getName(), later);
        }
    }

    private void added(String what, JsonProperties addition) {
        require(
                !(JUDGED.contains(event) && LaterReader.isIgnorable(addition)),
                "%s cannot be ignorable, since %s decides verdicts".formatted(what, event));
        // A worker that is sent what it may not ignore is ended, so that is not left to a default.
        require(
                !event.equals("Reply") || addition.getObjectProp(LaterReader.IGNORABLE) instanceof Boolean,
                what + " must say @ignorable(true), or @ignorable(false) if only workers that know it are sent it");
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) broken.add(otherwise);
    }
}
