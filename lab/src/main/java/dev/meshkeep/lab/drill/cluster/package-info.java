/** The drill that breaks each kind of process of a production cluster in turn. */
@NullMarked
package dev.meshkeep.lab.drill.cluster;

import org.jspecify.annotations.NullMarked;
