package dev.meshkeep.it.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.lab.rig.Rig;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, used as an operator would. Every step waits for the page to allow it. */
final class Browser implements AutoCloseable {
    final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium", "chromium-browser", "google-chrome"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--hide-scrollbars");
        if (System.getProperty("user.name").equals("root")) options.addArguments("--no-sandbox");
        // Given the driver, Selenium downloads nothing.
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
        driver.manage().timeouts().scriptTimeout(Rig.PATIENCE);
        emulate(1366, 768, "light");
    }

    private static File onPath(String... names) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(folder -> Stream.of(names).map(name -> new File(folder, name)))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(names[0] + " is not on the PATH; ops/test installs it"));
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(Long.getLong("browser.patience", 90)))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(assertion);
    }

    void emulate(int width, int height, String scheme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    /** Loads the page anew, which a change of the fragment alone would not. */
    void open(String url) {
        driver.get("about:blank");
        driver.get(url);
    }

    void go(String route) {
        run("location.hash = arguments[0]", "#/" + route);
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    WebElement find(String css) {
        return driver.findElement(By.cssSelector(css));
    }

    List<WebElement> all(String css) {
        return driver.findElements(By.cssSelector(css));
    }

    /** Its failure is one line, since a build's summary shows no more. */
    void sees(String css, String... texts) {
        AtomicReference<String> seen = new AtomicReference<>("no such element");
        try {
            eventually(() -> {
                seen.set(find(css).getText());
                assertThat(seen.get()).contains(texts);
            });
        } catch (ConditionTimeoutException e) {
            String report = "at %s, wanted %s in %s, and saw: %s"
                    .formatted(driver.getCurrentUrl(), List.of(texts), css, seen.get());
            throw new AssertionError(report.replace("\n", " | "), e);
        }
    }

    /** Clicks the button or link that has this name, in the open dialog if there is one. */
    void press(String name) {
        eventually(() -> {
            WebElement control = control(name);
            assertThat(control.isEnabled()).as("%s is enabled", name).isTrue();
            control.click();
        });
    }

    WebElement control(String name) {
        String within = all("dialog[open]").isEmpty() ? "" : "//dialog[@open]";
        return driver.findElement(By.xpath(within
                + "//*[self::button or self::a][@aria-label='%1$s' or normalize-space()='%1$s']".formatted(name)));
    }

    void type(String css, CharSequence... keys) {
        eventually(() -> {
            find(css).clear();
            find(css).sendKeys(keys);
        });
    }

    /** The share of the map's painted pixels that have the hue of a worker's swatch. */
    double shareOfMap(String worker) {
        return ((Number) run("""
            const swatch = document.querySelector(`.crew [data-key="${arguments[0]}"] .swatch`);
            const hueOf = (r, g, b) => {
              const [high, chroma] = [Math.max(r, g, b), Math.max(r, g, b) - Math.min(r, g, b)];
              const sixths = high === r ? (g - b) / chroma + 6 : high === g ? (b - r) / chroma + 2 : (r - g) / chroma + 4;
              return chroma > 24 ? sixths % 6 * 60 : NaN;
            };
            const canvas = document.querySelector('canvas');
            const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d', {willReadFrequently: true});
            copy.drawImage(canvas, 0, 0);
            const pixels = copy.getImageData(0, 0, canvas.width, canvas.height).data;
            copy.fillStyle = getComputedStyle(swatch).backgroundColor;
            copy.fillRect(0, 0, 1, 1);
            const wanted = hueOf(...copy.getImageData(0, 0, 1, 1).data);
            let [painted, matching] = [0, 0];
            for (let i = 0; i < pixels.length; i += 4) {
              if (pixels[i + 3] < 255) continue;
              painted++;
              if (Math.abs(hueOf(pixels[i], pixels[i + 1], pixels[i + 2]) - wanted) < 22) matching++;
            }
            return painted && matching / painted;""", worker)).doubleValue();
    }

    /** Script errors and breaches of the content security policy since the last call. Refused requests are no fault. */
    List<String> faults() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource"))
                .toList();
    }

    /** With {@code -Dscreenshots}, saves the window to target/screenshots. */
    void photograph(String name) {
        if (System.getProperty("screenshots") == null) return;
        try {
            Files.write(
                    Files.createDirectories(Path.of("target", "screenshots")).resolve(name + ".png"),
                    driver.getScreenshotAs(OutputType.BYTES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        driver.quit();
    }
}
