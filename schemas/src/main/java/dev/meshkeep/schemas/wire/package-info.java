/** How events become the bytes of a Kafka record. */
@NullMarked
package dev.meshkeep.schemas.wire;

import org.jspecify.annotations.NullMarked;
