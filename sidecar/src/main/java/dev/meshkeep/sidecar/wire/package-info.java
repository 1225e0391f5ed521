/** The bytes of the protocol: the preamble, and the frames' encoding. */
@NullMarked
package dev.meshkeep.sidecar.wire;

import org.jspecify.annotations.NullMarked;
