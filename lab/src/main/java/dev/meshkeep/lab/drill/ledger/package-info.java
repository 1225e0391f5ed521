/** What a drill's workers say that they did and saw acknowledged, and the check of a world against it. */
@NullMarked
package dev.meshkeep.lab.drill.ledger;

import org.jspecify.annotations.NullMarked;
