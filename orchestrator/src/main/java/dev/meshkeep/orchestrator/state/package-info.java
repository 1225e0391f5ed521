/** The HTTP routes that show the mesh and take operators' orders. */
@NullMarked
package dev.meshkeep.orchestrator.state;

import org.jspecify.annotations.NullMarked;
