/** Removing every trace of an entity. */
@NullMarked
package dev.meshkeep.checkpoint.erasure;

import org.jspecify.annotations.NullMarked;
