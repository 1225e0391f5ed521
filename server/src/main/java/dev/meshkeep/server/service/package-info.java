/** The service as a whole: starting its parts in order, and stopping them. */
@NullMarked
package dev.meshkeep.server.service;

import org.jspecify.annotations.NullMarked;
