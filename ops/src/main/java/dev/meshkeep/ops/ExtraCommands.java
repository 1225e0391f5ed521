package dev.meshkeep.ops;

import java.util.List;

/** Lets a jar on the class path add subcommands to {@code meshkeep}, as a {@link java.util.ServiceLoader} service. */
public interface ExtraCommands {
    /** The given commands with this jar's among them, in the order in which help lists them. */
    List<Class<?>> addTo(List<Class<?>> commands);
}
