package dev.meshkeep.lab.bench.load;

import dev.meshkeep.lab.rig.ServiceProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** What some processes have used so far. Bytes come from Linux's /proc, and are NaN elsewhere. */
public record Usage(double cpuSeconds, double bytesWritten) {
    public static Usage of(Stream<ProcessHandle> processes) {
        return processes
                .map(process -> new Usage(
                        process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos() / 1e9,
                        figure(process.pid(), "io", "write_bytes:")))
                .reduce(
                        new Usage(0, 0),
                        (a, b) -> new Usage(a.cpuSeconds + b.cpuSeconds, a.bytesWritten + b.bytesWritten));
    }

    public static Usage of(ServiceProcess service) {
        return of(ProcessHandle.of(service.process().pid()).stream());
    }

    public static double residentMiB(long pid) {
        return figure(pid, "status", "VmRSS:") / 1024;
    }

    public static double peakResidentMiB(long pid) {
        return figure(pid, "status", "VmHWM:") / 1024;
    }

    private static double figure(long pid, String file, String name) {
        try {
            return Files.readAllLines(Path.of("/proc", Long.toString(pid), file)).stream()
                    .filter(line -> line.startsWith(name))
                    .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")))
                    .findFirst()
                    .orElse(0);
        } catch (IOException notThere) {
            return Files.isDirectory(Path.of("/proc/self")) ? 0 : Double.NaN;
        }
    }
}
