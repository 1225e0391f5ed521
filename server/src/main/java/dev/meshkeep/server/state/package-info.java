/** The HTTP routes that show the mesh and take operators' orders. */
@NullMarked
package dev.meshkeep.server.state;

import org.jspecify.annotations.NullMarked;
