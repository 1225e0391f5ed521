package dev.meshkeep.it.dashboard;

import static dev.meshkeep.it.dashboard.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.ops.cli.ServiceClient;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A class's browser, in which no script may fail during a test, and whatever else is to be closed after the last. */
final class Desk implements AfterEachCallback, AfterAllCallback {
    private final Deque<AutoCloseable> open = new ArrayDeque<>();
    private Browser browser;

    <T extends AutoCloseable> T own(T resource) {
        open.push(resource);
        return resource;
    }

    Browser openBrowser() {
        browser = own(new Browser());
        return browser;
    }

    static void awaitActive(ServiceClient api, int containers) {
        eventually(() -> assertThat(api.get("/api/state?containers=none")
                        .at("/containerStates/active")
                        .asInt())
                .isEqualTo(containers));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (browser != null) assertThat(browser.faults()).isEmpty();
    }

    @Override
    public void afterAll(ExtensionContext context) throws Exception {
        if (open.isEmpty()) return;
        try {
            open.pop().close();
        } finally {
            afterAll(context);
        }
    }
}
