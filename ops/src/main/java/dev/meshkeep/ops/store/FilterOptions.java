package dev.meshkeep.ops.store;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The entities that a command concerns, as a mixin. */
final class FilterOptions {
    @Option(names = "--scope", description = "Only this scope; '' is the public world.")
    private @Nullable String scope;

    @Option(names = "--container", description = "Only what stands in this container.")
    private @Nullable String container;

    @Option(names = "--carrier", description = "Only what rides in this entity.")
    private @Nullable String carrier;

    @Option(names = "--type", description = "Only this type.")
    private @Nullable String type;

    @Option(names = "--prefix", description = "Only keys that start so.")
    private @Nullable String prefix;

    @Option(
            names = "--search",
            paramLabel = "TEXT",
            description = "Only keys or display names that have this part, in any letter case.")
    private @Nullable String search;

    @Option(
            names = "--where",
            paramLabel = "CONDITION",
            description =
                    "Only what meets this, such as 'level>=10', 'bag.sword>0' or 'class in mage,rogue'. May be repeated.")
    private @Nullable List<String> where;

    /** By the names that the routes have for them. */
    Map<String, Object> asParameters() {
        return StoreCommand.given(
                "scope",
                scope,
                "container",
                container,
                "carrier",
                carrier,
                "type",
                type,
                "prefix",
                prefix,
                "search",
                search,
                "where",
                where);
    }
}
