/** Reading a mesh's topics from the side, as tools and projections do. */
@NullMarked
package dev.meshkeep.checkpoint.log;

import org.jspecify.annotations.NullMarked;
