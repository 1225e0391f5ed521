package dev.meshkeep.server.http;

import java.util.List;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/**
 * Offers each request to the direct handlers, and passes the rest to Javalin, which it wraps, on a thread of the pool.
 * While no direct handler blocks, Jetty runs them on the thread that read the request, which saves a change of threads
 * that costs more than a cached answer does.
 */
final class DirectFirst extends Handler.Wrapper {
    private final Handler.Sequence direct = new Handler.Sequence(false, List.of());

    DirectFirst() {
        installBean(direct);
    }

    Handler.Sequence direct() {
        return direct;
    }

    @Override
    public void setServer(Server server) {
        super.setServer(server);
        direct.setServer(server);
    }

    @Override
    public InvocationType getInvocationType() {
        return direct.getInvocationType();
    }

    @Override
    public boolean handle(Request request, Response response, Callback done) throws Exception {
        if (!direct.handle(request, response, done)) {
            request.getComponents().getExecutor().execute(() -> passOn(request, response, done));
        }
        return true;
    }

    private void passOn(Request request, Response response, Callback done) {
        try {
            if (!super.handle(request, response, done)) {
                Response.writeError(request, response, done, HttpStatus.NOT_FOUND_404);
            }
        } catch (Throwable failure) {
            done.failed(failure);
        }
    }
}
