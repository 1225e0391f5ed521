package dev.meshkeep.it.dashboard;

import static dev.meshkeep.it.dashboard.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.ops.cli.ServiceClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The map with 10,000 containers. It also prints frame times, over as many frames as {@code -Dframes} says. */
class LargeMapTest {
    private static final int WORKERS = 4;

    /** Turns the wheel in every frame, with the whole world in view, while updates keep arriving. */
    private static final String ZOOM = """
        const canvas = document.querySelector('canvas');
        const frame = () => new Promise(requestAnimationFrame);
        const [intervals, scripts] = [[], []];
        return (async () => {
          for (let last = await frame(), i = 0; i < arguments[0]; i++) {
            let began;
            requestAnimationFrame(() => began = performance.now());
            canvas.dispatchEvent(new WheelEvent('wheel', {deltaY: i % 40 < 20 ? 0.5 : -0.5, ctrlKey: true, clientX: 450, clientY: 450}));
            const now = await frame();
            scripts.push(performance.now() - began);
            intervals.push(now - last);
            last = now;
          }
          const at = (times, share) => +times.sort((a, b) => a - b)[Math.ceil(times.length * share) - 1].toFixed(1);
          const spread = times => ({p50: at(times, 0.5), p95: at(times, 0.95), p99: at(times, 0.99), max: at(times, 1)});
          const calls = performance.getEntriesByType('resource').filter(entry => entry.name.includes('api/map'));
          return JSON.stringify({frames: intervals.length, framesPerSecond: +(1000 * intervals.length / intervals.reduce((a, b) => a + b)).toFixed(1),
            intervalMs: spread(intervals), paintScriptMs: spread(scripts), updateBytes: calls.at(-1).decodedBodySize});
        })();""";

    @Test
    void tenThousandContainersAreAllDrawnAndCanBeFound(@TempDir Path folder) throws Exception {
        Path world = Files.writeString(folder.resolve("world.yaml"), Village.world(100));
        // One JVM has the broker, the service and every worker, and no worker is meant to die of that.
        try (RealMesh mesh = RealMesh.embedded()
                        .with("world", world.toString())
                        .with("worker-timeout", "60s")
                        .start();
                Browser browser = new Browser()) {
            List<Village> villages = IntStream.rangeClosed(1, WORKERS)
                    .mapToObj(i -> new Village(mesh.config(), "w" + i))
                    .toList();
            List<Thread> threads = villages.stream().map(Thread::new).toList();
            threads.forEach(Thread::start);
            try {
                ServiceClient api = new ServiceClient(mesh.url(), mesh.adminToken());
                eventually(() -> assertThat(api.get("/api/state?containers=none")
                                .at("/containerStates/active")
                                .asInt())
                        .isEqualTo(10_000));
                browser.signIn(mesh, "overview");
                eventually(() -> assertThat(
                                IntStream.rangeClosed(1, WORKERS).mapToObj(i -> browser.shareOfMap("w" + i)))
                        .allMatch(share -> share > 0.2));
                browser.photograph("ten-thousand");
                browser.run("performance.setResourceTimingBufferSize(100000)");
                System.out.println("Map of 10,000 containers: " + browser.run(ZOOM, Integer.getInteger("frames", 40)));

                browser.type(".map input", "c9999", Keys.ENTER);
                browser.sees(".inspector", "c9999", "6336, 0, 6336");
                assertThat(browser.faults()).isEmpty();
            } finally {
                villages.forEach(Village::stop);
                for (Thread thread : threads) thread.join();
            }
        }
    }
}
