/** The topics of a mesh: their settings, their creation, and the partition count that they must keep. */
@NullMarked
package dev.meshkeep.schemas.topics;

import org.jspecify.annotations.NullMarked;
