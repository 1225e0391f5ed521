package dev.meshkeep.server.http;

/** A part of the HTTP API. */
@FunctionalInterface
public interface Routes {
    void addTo(Router router);
}
