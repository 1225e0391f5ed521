package dev.meshkeep.lab.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.meshkeep.lab.rig.Rig;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.stream.Collectors;

/** As much of Valkey's protocol as a pipeline needs. A client library would cost more CPU than the server does. */
public final class ValkeyConnection implements Closeable {
    private final Socket socket;
    private final OutputStream out;
    private final InputStream in;

    ValkeyConnection(int port, String password) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) Rig.PATIENCE.toMillis());
        out = new BufferedOutputStream(socket.getOutputStream(), 1 << 16);
        in = new BufferedInputStream(socket.getInputStream(), 1 << 16);
        call("AUTH", password);
    }

    /** The start of a command of so many words. Each character is one byte. */
    public static byte[] command(int length, String... firstWords) {
        return ("*" + length + "\r\n"
                        + Arrays.stream(firstWords).map(ValkeyConnection::bulk).collect(Collectors.joining()))
                .getBytes(ISO_8859_1);
    }

    public static byte[] word(String word) {
        return bulk(word).getBytes(ISO_8859_1);
    }

    private static String bulk(String word) {
        return "$" + word.length() + "\r\n" + word + "\r\n";
    }

    public String call(String... words) throws IOException {
        write(command(words.length, words));
        flush();
        return read();
    }

    public void write(byte[] bytes) throws IOException {
        out.write(bytes);
    }

    /** Writes one word of a command. */
    public void writeWord(byte[] word) throws IOException {
        out.write(("$" + word.length + "\r\n").getBytes(ISO_8859_1));
        out.write(word);
        out.write('\r');
        out.write('\n');
    }

    public void flush() throws IOException {
        out.flush();
    }

    /** The next reply, which must be a number or one line of text. */
    public String read() throws IOException {
        int kind = in.read();
        String line = line();
        if (kind == '-') throw new IOException("Valkey answered: " + line);
        return kind == '$' && !line.equals("-1") ? line() : line;
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next; (next = in.read()) != '\n'; ) {
            if (next < 0) throw new EOFException("Valkey closed the connection");
            if (next != '\r') line.append((char) next);
        }
        return line.toString();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
