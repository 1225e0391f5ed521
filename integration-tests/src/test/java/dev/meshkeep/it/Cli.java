package dev.meshkeep.it;

import dev.meshkeep.ops.Main;
import java.io.PrintWriter;
import java.io.StringWriter;

/** One run of the meshkeep command, inside this JVM. */
public record Cli(int exit, String out, String err) {
    public static Cli run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
        return new Cli(exit, out.toString(), err.toString());
    }
}
