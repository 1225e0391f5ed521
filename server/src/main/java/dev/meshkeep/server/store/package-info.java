/** The HTTP store API, which is also Nebula's. */
@NullMarked
package dev.meshkeep.server.store;

import org.jspecify.annotations.NullMarked;
