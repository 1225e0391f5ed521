package dev.meshkeep.sidecar;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.UserPrincipal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** The socket on which games connect, and who may. */
final class Listener implements AutoCloseable {
    private static final String TCP = "tcp:";
    private static final int BACKLOG = 256;

    private final ServerSocketChannel socket;
    private final @Nullable Path path;
    private final @Nullable FileChannel lock;
    private final @Nullable UserPrincipal owner;

    private Listener(ServerSocketChannel socket, @Nullable Path path, @Nullable FileChannel lock) throws IOException {
        this.socket = socket;
        this.path = path;
        this.lock = lock;
        owner = path == null ? null : Files.getOwner(path);
    }

    static boolean isTcp(String address) {
        return address.startsWith(TCP);
    }

    /** Throws an {@link IllegalArgumentException} that says what to do, if the address cannot be used. */
    static Listener open(String address) {
        if (!isTcp(address) && address.matches("[\\w.]*:\\d+"))
            throw new IllegalArgumentException(
                    "'%s' would be a file's name; for TCP, write tcp:127.0.0.1:PORT".formatted(address));
        try {
            return isTcp(address)
                    ? onLoopback(address)
                    : onPath(Path.of(address).toAbsolutePath());
        } catch (IOException e) {
            String why = e instanceof FileSystemException ? e.toString() : e.getMessage();
            throw new IllegalArgumentException("the sidecar cannot listen on %s: %s".formatted(address, why), e);
        }
    }

    String address() {
        if (path != null) return path.toString();
        InetSocketAddress bound = (InetSocketAddress) socket.socket().getLocalSocketAddress();
        String host = bound.getAddress().getHostAddress();
        return "%s%s:%d".formatted(TCP, host.contains(":") ? "[" + host + "]" : host, bound.getPort());
    }

    /** Null for a stranger, whose connection is closed. */
    @Nullable
    SocketChannel accept() throws IOException {
        SocketChannel game = socket.accept();
        if (path == null) return game.setOption(StandardSocketOptions.TCP_NODELAY, true);
        // The file's permissions say the same, but only from a moment after it was made.
        if (!game.supportedOptions().contains(ExtendedSocketOptions.SO_PEERCRED)
                || game.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(owner)) return game;
        game.close();
        return null;
    }

    boolean isOpen() {
        return socket.isOpen();
    }

    @Override
    public synchronized void close() throws IOException {
        if (!socket.isOpen()) return;
        try (lock) {
            socket.close();
            if (path != null) Files.deleteIfExists(path);
        }
    }

    private static Listener onLoopback(String address) throws IOException {
        Matcher parts = Pattern.compile("tcp:(localhost|[\\d.]+|\\[[\\p{XDigit}:]+]):(\\d{1,5})")
                .matcher(address);
        if (!parts.matches() || !InetAddress.getByName(parts.group(1)).isLoopbackAddress()) {
            throw new IllegalArgumentException(
                    "'%s' is no loopback address such as tcp:127.0.0.1:7081; the sidecar serves only its own host"
                            .formatted(address));
        }
        InetSocketAddress local = new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
        return new Listener(bind(ServerSocketChannel.open(), local), null, null);
    }

    private static Listener onPath(Path path) throws IOException {
        if (Files.isDirectory(path)) throw new IOException("that is a folder; name a file in it, such as sidecar.sock");
        PrivateFiles.createFolderOf(path);
        FileChannel lock =
                FileChannel.open(Path.of(path + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (!takes(lock))
                throw new IOException("another sidecar runs there; use that one, or give this another address");
            removeStale(path);
            ServerSocketChannel socket =
                    bind(ServerSocketChannel.open(StandardProtocolFamily.UNIX), UnixDomainSocketAddress.of(path));
            PrivateFiles.restrict(path);
            return new Listener(socket, path, lock);
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    private static boolean takes(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException inThisProcess) {
            return false;
        }
    }

    /** A sidecar that was killed leaves its socket behind. */
    private static void removeStale(Path path) throws IOException {
        if (Files.notExists(path, LinkOption.NOFOLLOW_LINKS)) return;
        if (!Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                .isOther()) throw new IOException("a file that is no socket is there");
        try {
            SocketChannel.open(UnixDomainSocketAddress.of(path)).close();
        } catch (ConnectException nobodyListens) {
            Files.delete(path);
            return;
        }
        throw new IOException("another program listens there");
    }

    private static ServerSocketChannel bind(ServerSocketChannel socket, SocketAddress address) throws IOException {
        try {
            return socket.bind(address, BACKLOG);
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}
