/** The HTTP routes behind the operator's tools. */
@NullMarked
package dev.meshkeep.orchestrator.tools;

import org.jspecify.annotations.NullMarked;
