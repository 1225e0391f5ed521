/** A small game of harbours, ships and traders that uses only the public API. Start reading at Game. */
@NullMarked
package dev.meshkeep.ops.demo.game;

import org.jspecify.annotations.NullMarked;
