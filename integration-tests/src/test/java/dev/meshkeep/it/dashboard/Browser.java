package dev.meshkeep.it.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.ops.cli.ServiceClient;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, used as an operator would. Every step waits for the page to allow it. */
final class Browser implements AutoCloseable {
    private static final boolean PHOTOGRAPHS = System.getProperty("screenshots") != null;

    /** Checks and clicks in one go. Between Selenium's check and its click, an update may move, rename or disable a control. */
    private static final String CLICK = """
        const [element, name] = arguments;
        return import('./ui/feed.js').then(({staleness}) => {
          if (name && element.ariaLabel !== name && element.textContent.trim() !== name) return 'it has become another';
          if (element.disabled || (staleness() && !element.matches('.bare, footer [type=button]'))) return 'it is disabled';
          if (element.closest('[aria-busy=true]')) return 'its form is busy';
          element.scrollIntoView({block: 'center'});
          const box = element.getClientRects()[0];
          if (!box || !element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))) return 'it is covered';
          element.focus();
          element.click();
          return 'clicked';
        });""";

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
        // The only certificate that it meets is one that a test has made.
        options.setAcceptInsecureCerts(true);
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

    /** The page may change under any call, and the service may answer 503. */
    static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(Long.getLong("browser.patience", 90)))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptionsInstanceOf(RuntimeException.class)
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

    /** Opens a view as an admin, by a new link. */
    void signIn(RealMesh mesh, String route) {
        open(mesh.url()
                + new ServiceClient(mesh.url(), mesh.adminToken())
                        .post("/api/session/link", Map.of())
                        .get("path")
                        .asText());
        sees("#connection", "Live");
        go(route);
    }

    void signIn(URI service, String token, String route) {
        open(service + "/#/" + route);
        type("[name=token]", token, Keys.ENTER);
        sees("#connection", "Live");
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

    /** Any run of white space on the page counts as one space. */
    void sees(String css, String... texts) {
        waitFor(css, "wanted " + List.of(texts), text -> Stream.of(texts).allMatch(text::contains));
    }

    void lacks(String css, String unwanted) {
        waitFor(css, "wanted no " + unwanted, text -> !text.contains(unwanted));
    }

    /** Its failure is one line, since a build's summary shows no more. */
    private void waitFor(String css, String wish, Predicate<String> isMet) {
        AtomicReference<String> seen = new AtomicReference<>();
        try {
            eventually(() -> {
                seen.set((String) run("""
                    const element = document.querySelector(arguments[0]);
                    const isShown = (element?.closest('select') ?? element)?.checkVisibility();
                    return isShown ? element.innerText.replace(/\\s+/g, ' ') : null""", css));
                assertThat(seen.get() != null && isMet.test(seen.get())).isTrue();
            });
        } catch (ConditionTimeoutException e) {
            photograph("failure-" + System.currentTimeMillis());
            String text = Objects.requireNonNullElse(seen.get(), "no such element");
            throw new AssertionError(
                    "at %s, %s in %s, and saw: %s".formatted(driver.getCurrentUrl(), wish, css, text), e);
        }
    }

    void click(String css) {
        eventually(() ->
                assertThat(run(CLICK, find(css), null)).as("clicking %s", css).isEqualTo("clicked"));
    }

    void choose(String select, String value) {
        eventually(() -> find("%s option[value='%s']".formatted(select, value)).click());
    }

    /** A script sets it, since what one types into such an input depends on the browser's language. */
    void setTime(String css, long timeMs) {
        run("""
            const local = new Date(arguments[1] - new Date(arguments[1]).getTimezoneOffset() * 60000).toISOString();
            arguments[0].value = local.slice(0, arguments[0].step < 1 ? 23 : 19);
            arguments[0].dispatchEvent(new Event('input'));""", find(css), timeMs);
    }

    /** Clicks some pixels from the middle of the map. */
    void clickMap(int right, int down) {
        run("document.querySelector('canvas').scrollIntoView({block: 'center'})");
        new Actions(driver, Duration.ZERO)
                .moveToElement(find("canvas"), right, down)
                .click()
                .perform();
    }

    /** Checks that the page needs no scrolling sideways on a laptop or a phone, and photographs both in both themes. */
    void fits(String name) {
        for (int width : new int[] {360, 1366}) {
            for (String scheme : PHOTOGRAPHS ? List.of("dark", "light") : List.of("light")) {
                emulate(width, 768, scheme);
                eventually(() -> {
                    find("html[data-theme=" + scheme + "]");
                    assertThat(run("""
                        const boxes = [document.documentElement, ...document.querySelectorAll('dialog .body')];
                        return boxes.map(box => box.scrollWidth - box.clientWidth).join()"""))
                            .as("the overflow of %s at %d", name, width)
                            .isIn("0", "0,0");
                });
                photograph("%s-%d-%s".formatted(name.replaceAll("\\W", "-"), width, scheme));
            }
        }
    }

    /** Clicks the button or link that has this name, in the open dialog if there is one. */
    void press(String name) {
        eventually(() -> assertThat(run(CLICK, control(name), name))
                .as("pressing %s", name)
                .isEqualTo("clicked"));
    }

    /** Presses a key on a control until it takes, and never after: by then the control may have become its opposite. */
    void pressWith(Keys key, String name) {
        run("window.pressed = false; addEventListener('click', () => pressed = true, {once: true, capture: true})");
        eventually(() -> {
            control(name).sendKeys(key);
            assertThat(run("return pressed")).as("pressing %s", name).isEqualTo(true);
        });
    }

    /** Confirms the open dialog, and waits until the service has done it. */
    void confirm(String verb) {
        press(verb);
        seesNoDialog();
    }

    void seesNoDialog() {
        eventually(() -> assertThat(all("dialog")).map(WebElement::getText).isEmpty());
    }

    /** Repeats a harmless step until it shows, since a page that is not live for a moment ignores it. */
    void repeat(Runnable step, String css, String text) {
        eventually(() -> {
            if (all(css).isEmpty() || !find(css).getText().contains(text)) step.run();
            assertThat(find(css).getText()).contains(text);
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
        if (!PHOTOGRAPHS) return;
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
