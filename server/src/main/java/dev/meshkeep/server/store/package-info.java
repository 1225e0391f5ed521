/** The HTTP store API, which is also Nebula's, its JSON record, and a Java client for tools. */
@NullMarked
package dev.meshkeep.server.store;

import org.jspecify.annotations.NullMarked;
