/** What an entity's state says, and how it changed. */
@NullMarked
package dev.meshkeep.checkpoint.history;

import org.jspecify.annotations.NullMarked;
