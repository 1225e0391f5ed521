/** What an operator asks of the running mesh: its status, a sign-in link, and orders to workers. */
@NullMarked
package dev.meshkeep.ops.status;

import org.jspecify.annotations.NullMarked;
