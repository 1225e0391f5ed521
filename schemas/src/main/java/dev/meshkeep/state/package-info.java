/** An entity's state: a blob of named entries, and the codecs of their values. */
@NullMarked
package dev.meshkeep.state;

import org.jspecify.annotations.NullMarked;
