package dev.meshkeep.ops.store;

import java.util.function.LongConsumer;
import me.tongfei.progressbar.InteractiveConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on standard error, where there is a terminal to show it. */
final class Progress implements LongConsumer, AutoCloseable {
    static final long UNKNOWN = -1;

    private static final int COLUMNS = 80;
    private static final int STEP = 256;

    private final @Nullable ProgressBar bar;

    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17.
    Progress(String task, long total) {
        bar = System.console() == null
                ? null
                : new ProgressBarBuilder()
                        .setTaskName(task)
                        .setInitialMax(total)
                        .setStyle(ProgressBarStyle.ASCII)
                        .setUpdateIntervalMillis(200)
                        .continuousUpdate()
                        .clearDisplayOnFinish()
                        .setConsumer(new InteractiveConsoleProgressBarConsumer(System.err, COLUMNS))
                        .build();
    }

    @Override
    public void accept(long done) {
        if (done % STEP == 0) show(done);
    }

    void show(long done) {
        if (bar != null) bar.stepTo(done);
    }

    @Override
    public void close() {
        if (bar != null) bar.close();
    }
}
