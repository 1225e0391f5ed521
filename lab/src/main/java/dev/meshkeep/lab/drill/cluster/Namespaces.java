package dev.meshkeep.lab.drill.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.embedded.ChildJvm;
import dev.meshkeep.embedded.Programs;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.ops.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A Linux network namespace for each host, joined by a router, which is the namespace of the drill itself. None has a
 * name or a link to the machine's network, so the kernel removes them all with their processes, however the drill ends.
 */
final class Namespaces implements Hosts {
    private static final String INSIDE = "meshkeep.drill.namespace";
    private static final List<String> UNSHARE = "root".equals(System.getProperty("user.name"))
            ? List.of("unshare", "--net")
            : List.of("unshare", "--net", "--map-root-user");
    /** Debian keeps ip off a user's PATH. */
    private static final String SHELL = "set -e; PATH=$PATH:/usr/sbin:/sbin; ";

    private static final String ROUTER = "ip link set lo up; echo 1 >/proc/sys/net/ipv4/ip_forward";

    private final Rig rig;
    private final List<Process> holders = new ArrayList<>();
    private final Map<String, String> addresses = new HashMap<>();

    Namespaces(Rig rig) {
        this.rig = rig;
        if (hasAddresses())
            throw new IllegalStateException("this is not a new network namespace, so the drill leaves it alone");
        shell(List.of(), ROUTER);
    }

    /** Whether {@link #runInside} started this process. */
    static boolean isInside() {
        return Boolean.getBoolean(INSIDE);
    }

    /** Why this machine allows none, if it does not. */
    static Optional<String> obstacle() {
        try {
            shell(
                    UNSHARE,
                    ROUTER
                            + "; ip link add near type veth peer name far; ip rule add to 10.77.0.1 blackhole; nsenter --version");
            return Optional.empty();
        } catch (UncheckedIOException e) {
            return Optional.of(String.valueOf(e.getMessage()).replaceFirst("(?s).* failed: ", ""));
        }
    }

    /** Runs a command line of meshkeep in a new namespace, and gives its exit code. */
    static int runInside(List<String> arguments, PrintWriter out) throws IOException {
        List<String> options =
                List.of("-D" + INSIDE + "=true", "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"));
        ProcessBuilder command = ChildJvm.command(options, Main.class, arguments.toArray(String[]::new));
        command.command().addAll(0, UNSHARE);
        try (ChildJvm drill = ChildJvm.start(command.redirectError(ProcessBuilder.Redirect.INHERIT))) {
            drill.process().inputReader(UTF_8).transferTo(out);
            out.flush();
            return drill.process().onExit().join().exitValue();
        }
    }

    @Override
    public String add(List<String> processes) {
        String subnet = "10.77." + (holders.size() + 1);
        long holder = hold();
        List<String> enter = List.of("nsenter", "--net", "--target", Long.toString(holder));
        shell(
                List.of(),
                "ip link add host%1$d type veth peer name eth0 netns %2$d; ip address add %3$s.1/24 dev host%1$d; ip link set host%1$d up"
                        .formatted(holders.size(), holder, subnet));
        // No default route, so that a lookup of a name fails at once.
        shell(
                enter,
                "ip link set lo up; ip address add %1$s.2/24 dev eth0; ip link set eth0 up; ip route add 10.77.0.0/16 via %1$s.1"
                        .formatted(subnet));
        for (String process : processes) {
            rig.setLauncher(process, enter);
            addresses.put(process, subnet + ".2");
        }
        return subnet + ".2";
    }

    @Override
    public void setPartitioned(String process, String other, boolean apart) {
        shell(
                List.of(),
                "ip rule %1$s from %2$s to %3$s blackhole; ip rule %1$s from %3$s to %2$s blackhole"
                        .formatted(
                                apart ? "add" : "delete",
                                Objects.requireNonNull(addresses.get(process)),
                                Objects.requireNonNull(addresses.get(other))));
    }

    /** Starts a process that keeps a new namespace for as long as this one holds its input open. */
    private long hold() {
        try {
            Process holder = new ProcessBuilder("unshare", "--net", "sh", "-c", "echo; read -r _").start();
            holders.add(holder);
            if (holder.getInputStream().read() < 0) throw new IOException("unshare made no network namespace");
            return holder.pid();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean hasAddresses() {
        try {
            return NetworkInterface.networkInterfaces()
                    .anyMatch(link -> link.inetAddresses().findAny().isPresent());
        } catch (SocketException noneIsConfigured) {
            return false;
        }
    }

    private static void shell(List<String> launcher, String script) {
        Programs.run(Stream.concat(launcher.stream(), Stream.of("sh", "-c", SHELL + script))
                .toList());
    }

    @Override
    public void close() {
        holders.forEach(Process::destroy);
    }
}
