/** The HTTP routes behind the operator's tools. */
@NullMarked
package dev.meshkeep.server.tools;

import org.jspecify.annotations.NullMarked;
