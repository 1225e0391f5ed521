package dev.meshkeep.server.service;

import dev.meshkeep.checkpoint.query.RocksReader;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.service.StoreStats;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The store as any instance has it, whatever its roles.
 *
 * @param stats this instance's share of the store, or null if it runs none
 */
record StoreAccess(
        RocksReader reader, Requester requester, BooleanSupplier isReady, Supplier<@Nullable StoreStats> stats) {}
