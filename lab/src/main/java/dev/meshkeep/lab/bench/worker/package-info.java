/** Benchmarks of what a game feels: the time to a verdict, and the cost of a frame. */
@NullMarked
package dev.meshkeep.lab.bench.worker;

import org.jspecify.annotations.NullMarked;
