/** One suite that drives any SDK through the same scenarios. */
@NullMarked
package dev.meshkeep.lab.conformance;

import org.jspecify.annotations.NullMarked;
