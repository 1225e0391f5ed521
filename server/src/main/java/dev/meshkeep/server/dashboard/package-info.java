/** The dashboard's files, and how a browser signs in. */
@NullMarked
package dev.meshkeep.server.dashboard;

import org.jspecify.annotations.NullMarked;
