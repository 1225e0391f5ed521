/** What every part of a mesh agrees on: topics, framing, limits and how to reach Kafka. */
@NullMarked
package dev.meshkeep.schemas;

import org.jspecify.annotations.NullMarked;
