package dev.meshkeep.checkpoint.store;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteBufferManager;
import org.slf4j.LoggerFactory;

/**
 * One memory ceiling for all partitions of an instance. Half is heap cache, a tenth is for open transactions, and the
 * rest is RocksDB's block cache, to which its indexes, filters and write buffers are charged too.
 */
public final class StoreMemory implements AutoCloseable {
    /** How much changelog an instance replays after a crash, at most. More means fewer writes to RocksDB. */
    private static final long REPLAY_BYTES = 2L << 30;

    private static final long WRITE_BUFFER_BYTES = 64L << 20;

    private final long heapBytes;
    private final long writeBufferBytes;
    private final LRUCache blocks;
    private final WriteBufferManager writeBuffers;
    private final BloomFilter bloom;
    private final ExecutorService readers =
            new ForkJoinPool(Math.max(4, 2 * Runtime.getRuntime().availableProcessors()));
    private final AtomicInteger partitions = new AtomicInteger();
    private final AtomicLong cachedBytes = new AtomicLong();

    public StoreMemory(long ceilingBytes) {
        RocksDB.loadLibrary();
        heapBytes = Math.min(ceilingBytes / 2, Runtime.getRuntime().maxMemory() / 3);
        if (heapBytes < ceilingBytes / 2) {
            LoggerFactory.getLogger(StoreMemory.class)
                    .info(
                            "The store caches {} MiB, a third of the heap; raise -Xmx for it to use all of its ceiling",
                            heapBytes >> 20);
        }
        long nativeBytes = ceilingBytes * 2 / 5;
        writeBufferBytes = nativeBytes / 2;
        blocks = new LRUCache(nativeBytes, 2, false, 0.5);
        writeBuffers = new WriteBufferManager(writeBufferBytes, blocks);
        bloom = new BloomFilter(10);
    }

    /** How much the open transactions may hold before they must commit. */
    public long uncommittedBytes() {
        return heapBytes / 5;
    }

    /** What the heap caches and RocksDB hold now. */
    public long usedBytes() {
        return cachedBytes.get() + blocks.getUsage();
    }

    Options options() {
        BlockBasedTableConfig tables = new BlockBasedTableConfig()
                .setBlockCache(blocks)
                .setBlockSize(8 << 10)
                .setFilterPolicy(bloom)
                .setCacheIndexAndFilterBlocks(true)
                .setCacheIndexAndFilterBlocksWithHighPriority(true);
        return new Options()
                .setCreateIfMissing(true)
                .setTableFormatConfig(tables)
                .setWriteBufferManager(writeBuffers)
                .setWriteBufferSize(WRITE_BUFFER_BYTES)
                // Spares a new or cold key the search of each write buffer.
                .setMemtableWholeKeyFiltering(true)
                .setMemtablePrefixBloomSizeRatio(writeBufferBytes / 1_024.0 / WRITE_BUFFER_BYTES)
                .setArenaBlockSize(64L << 10)
                .setMaxWriteBufferNumber(3)
                .setCompactionStyle(CompactionStyle.UNIVERSAL)
                // More runs than the default of four are merged less often, and the filters spare a read most of them.
                .setLevel0FileNumCompactionTrigger(10)
                .setCompressionType(CompressionType.NO_COMPRESSION)
                .setBottommostCompressionType(CompressionType.LZ4_COMPRESSION)
                // So that the bytes of an erased record leave the disk by the deadline that was promised.
                .setPeriodicCompactionSeconds(Duration.ofHours(12).toSeconds())
                .setMaxFileOpeningThreads(1)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setKeepLogFileNum(2);
    }

    Executor readers() {
        return readers;
    }

    void opened() {
        partitions.incrementAndGet();
    }

    void closed() {
        partitions.decrementAndGet();
    }

    void cached(long moreBytes) {
        cachedBytes.addAndGet(moreBytes);
    }

    long heapShare() {
        return share(heapBytes);
    }

    /** Half, since one buffer fills while the one before is flushed. */
    long writeBufferShare() {
        return share(writeBufferBytes / 2);
    }

    /** Whether a slow disk has let the write buffers pile up, so that a writer must wait for its flush. */
    boolean flushesAreBehind() {
        return blocks.getPinnedUsage() > writeBufferBytes * 3 / 2;
    }

    long replayShare() {
        return share(REPLAY_BYTES);
    }

    private long share(long bytes) {
        return bytes / Math.max(1, partitions.get());
    }

    @Override
    public void close() {
        readers.shutdown();
        writeBuffers.close();
        blocks.close();
        bloom.close();
    }
}
