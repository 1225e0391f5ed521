/** The epoch rule: who may write what. Plain code without I/O, clock or thread, so verdicts follow from the log alone. */
@NullMarked
package dev.meshkeep.checkpoint.rule;

import org.jspecify.annotations.NullMarked;
