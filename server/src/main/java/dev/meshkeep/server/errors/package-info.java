/** Failures in words for an operator. */
@NullMarked
package dev.meshkeep.server.errors;

import org.jspecify.annotations.NullMarked;
