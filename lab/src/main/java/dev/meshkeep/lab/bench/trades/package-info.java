/** {@code meshkeep bench trades}: transfers between accounts, on Meshkeep, PostgreSQL and Valkey. */
@NullMarked
package dev.meshkeep.lab.bench.trades;

import org.jspecify.annotations.NullMarked;
