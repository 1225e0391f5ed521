/** The speed of replay, export and import. */
@NullMarked
package dev.meshkeep.lab.bench.replay;

import org.jspecify.annotations.NullMarked;
