/** The data folder of a service. */
@NullMarked
package dev.meshkeep.server.data;

import org.jspecify.annotations.NullMarked;
