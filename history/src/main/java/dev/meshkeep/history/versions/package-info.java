/** What an entity's state says, and how it changed. */
@NullMarked
package dev.meshkeep.history.versions;

import org.jspecify.annotations.NullMarked;
