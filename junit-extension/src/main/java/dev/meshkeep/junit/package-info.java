/** A real mesh for JUnit tests. */
@NullMarked
package dev.meshkeep.junit;

import org.jspecify.annotations.NullMarked;
