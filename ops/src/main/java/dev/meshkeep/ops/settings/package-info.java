/** The settings of the service, from a file, the environment and flags. */
@NullMarked
package dev.meshkeep.ops.settings;

import org.jspecify.annotations.NullMarked;
