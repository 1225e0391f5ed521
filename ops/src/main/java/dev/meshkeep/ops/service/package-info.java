/** The service as a whole: starting its parts in order, and stopping them. */
@NullMarked
package dev.meshkeep.ops.service;

import org.jspecify.annotations.NullMarked;
