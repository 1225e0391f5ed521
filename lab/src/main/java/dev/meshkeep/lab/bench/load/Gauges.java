package dev.meshkeep.lab.bench.load;

import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.transport.HttpCaller;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Reads a service's metrics, as Prometheus would. */
public final class Gauges {
    private static final HttpCaller HTTP = HttpCaller.create();

    private Gauges() {}

    /** The figure {@code meshkeep_<name>}, once the store has committed all that is in the log. */
    public static double read(ServiceProcess service, String name) {
        service.store().count();
        HttpRequest request = HttpRequest.newBuilder(service.url().resolve("/metrics"))
                .header("Authorization", "Bearer " + service.adminToken())
                .build();
        String prefix = "meshkeep_" + name + " ";
        return HTTP.send(request, HttpResponse.BodyHandlers.ofString(), Rig.PATIENCE)
                .body()
                .lines()
                .filter(line -> line.startsWith(prefix))
                .mapToDouble(line -> Double.parseDouble(line.substring(prefix.length())))
                .findFirst()
                .orElseThrow(() -> new UserError("the service has no metric " + prefix));
    }
}
