package dev.meshkeep.it.dashboard;

import static dev.meshkeep.it.dashboard.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.ops.cli.ServiceClient;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The map with 10,000 containers. It also prints frame times, over as many frames as {@code -Dframes} says. */
class LargeMapTest {
    @RegisterExtension
    static final Desk DESK = new Desk();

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
        RealMesh mesh = DESK.own(RealMesh.embedded())
                .with("world", world.toString())
                .with("worker-timeout", "60s")
                .start();
        Browser browser = DESK.openBrowser();
        for (int i = 1; i <= WORKERS; i++) DESK.own(Village.start(mesh.config(), "w" + i));
        ServiceClient api = new ServiceClient(mesh.url(), mesh.adminToken());
        Desk.awaitActive(api, 10_000);
        browser.signIn(mesh, "overview");
        // How many each worker gets depends on when it joined.
        eventually(() -> assertThat(api.get("/api/state?containers=none").get("workers"))
                .hasSize(WORKERS)
                .allSatisfy(
                        worker -> assertThat(browser.shareOfMap(worker.get("id").asText()))
                                .isGreaterThanOrEqualTo(
                                        0.8 * worker.get("containerCount").asInt() / 10_000)));
        browser.photograph("ten-thousand");
        browser.run("performance.setResourceTimingBufferSize(100000)");
        System.out.println("Map of 10,000 containers: " + browser.run(ZOOM, Integer.getInteger("frames", 40)));

        browser.type(".map input", "c9999", Keys.ENTER);
        browser.sees(".inspector", "c9999", "6336, 0, 6336");
    }
}
