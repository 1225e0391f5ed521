/** The data folder of a service. */
@NullMarked
package dev.meshkeep.ops.data;

import org.jspecify.annotations.NullMarked;
