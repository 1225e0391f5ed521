/** {@code meshkeep bench watch}. */
@NullMarked
package dev.meshkeep.lab.bench.watch;

import org.jspecify.annotations.NullMarked;
