/** Removing every trace of an entity. */
@NullMarked
package dev.meshkeep.history.erasure;

import org.jspecify.annotations.NullMarked;
