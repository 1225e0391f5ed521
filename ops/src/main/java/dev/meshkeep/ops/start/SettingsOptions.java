package dev.meshkeep.ops.start;

import dev.meshkeep.server.settings.GivenSetting;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Kinds;
import dev.meshkeep.server.settings.Setting;
import dev.meshkeep.server.settings.Settings;
import dev.meshkeep.server.settings.Sources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The service's settings on a command line, as a mixin. The command names {@link Flags} as its model transformer. */
@Command(sortOptions = false, abbreviateSynopsis = true)
public final class SettingsOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description =
                    "A properties file of settings (or MESHKEEP_CONFIG). The environment overrides it, and flags override both.")
    private @Nullable Path file;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "Any setting, such as kafka.security.protocol=SSL.")
    private Map<String, String> assigned = new LinkedHashMap<>();

    public Settings load() {
        return load(System.getenv());
    }

    Settings load(Map<String, String> environment) {
        List<GivenSetting> given = new ArrayList<>();
        String named = file != null ? file.toString() : environment.getOrDefault(Sources.FILE_VARIABLE, "");
        if (!named.isEmpty()) {
            given.addAll(Sources.file(Path.of(named)));
        }
        given.addAll(Sources.environment(environment));
        given.addAll(Sources.of(assigned, "--set"));
        for (Setting<?> setting : Keys.all()) {
            String flag = "--" + setting.name();
            String value = command.findOption(flag).getValue();
            if (value != null) {
                given.add(new GivenSetting(setting.name(), value, flag));
            }
        }
        return new Settings(given);
    }

    /** Gives a command a flag for every setting. */
    public static final class Flags implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            for (Setting<?> setting : Keys.all()) {
                String fallback = setting.fallback().isEmpty() ? "" : " Default: %s.".formatted(setting.fallback());
                OptionSpec.Builder flag = OptionSpec.builder("--" + setting.name())
                        .type(String.class)
                        .paramLabel(setting.kind().label())
                        .description((setting.description() + fallback).replace("%", "%%"));
                if (setting.kind().equals(Kinds.SWITCH) || setting.equals(Keys.SIDECAR)) {
                    flag.arity("0..1").fallbackValue("true");
                }
                command.addOption(flag.build());
            }
            return command;
        }
    }
}
