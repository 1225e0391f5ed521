/** The settings of the service, from a file, the environment and flags. */
@NullMarked
package dev.meshkeep.server.settings;

import org.jspecify.annotations.NullMarked;
