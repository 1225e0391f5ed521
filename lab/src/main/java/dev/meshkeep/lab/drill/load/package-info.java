/** The game that drills play: its world, its one kind of entity and its worker processes. */
@NullMarked
package dev.meshkeep.lab.drill.load;

import org.jspecify.annotations.NullMarked;
