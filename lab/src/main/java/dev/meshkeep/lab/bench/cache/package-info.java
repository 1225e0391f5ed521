/** {@code meshkeep bench cache}. */
@NullMarked
package dev.meshkeep.lab.bench.cache;

import org.jspecify.annotations.NullMarked;
