package dev.meshkeep.ops.doctor;

import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.ops.start.SettingsOptions;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.wire.SchemaRegistry;
import dev.meshkeep.server.acl.Acl;
import dev.meshkeep.server.data.DataFolder;
import dev.meshkeep.server.errors.Failures;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.service.KafkaAccess;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep doctor}. */
@Command(
        name = "doctor",
        description = "Check Kafka, the schema registry and the database with the service's settings, and print what"
                + " an administrator must create. It changes nothing.",
        modelTransformer = SettingsOptions.Flags.class)
public final class DoctorCommand implements Callable<Integer> {
    private static final Duration SAMPLE = Duration.ofSeconds(2);

    @Mixin
    private Output output;

    @Option(names = "--acls", description = "Print the ACLs even if the service has them.")
    private boolean printsAcls;

    @Option(
            names = "--service-principal",
            paramLabel = "NAME",
            description = "For the ACLs. Default: ${DEFAULT-VALUE}.")
    private String servicePrincipal = "User:meshkeep";

    @Option(names = "--worker-principal", paramLabel = "NAME", description = "For the ACLs. Default: ${DEFAULT-VALUE}.")
    private String workerPrincipal = "User:meshkeep-worker";

    @Mixin
    private SettingsOptions options;

    /** The commands create whatever is missing; the ACLs are all that the service and the workers need. */
    record Report(boolean ok, List<Finding> findings, List<String> commands, List<Acl> acls) {}

    @Override
    public Integer call() {
        Settings settings = options.load();
        MeshConfig config = reach(settings);
        AdminScript script = new AdminScript(config.settings().getOrDefault("bootstrap.servers", ""));
        List<Acl> serviceAcls = Acl.ofService(servicePrincipal, config.topics());
        List<Acl> acls = new ArrayList<>(serviceAcls);
        acls.addAll(Acl.ofWorker(workerPrincipal, config.topics()));

        KafkaChecks kafka = new KafkaChecks(config, KafkaAccess.topicOptions(settings), script);
        boolean hasAcls = true;
        List<Finding> findings = new ArrayList<>();
        try {
            KafkaAccess.checkReachable(config);
            hasAcls = kafka.run(serviceAcls, isEmbedded(settings), SAMPLE);
        } catch (UserError | KafkaException e) {
            findings.add(Finding.problem("kafka", Failures.describe(e)));
        }
        findings.addAll(0, kafka.findings());
        SchemaRegistry.of(config).ifPresent(registry -> findings.add(OtherChecks.registry(registry, config.topics())));
        settings.find(Keys.DATABASE).ifPresent(url -> findings.add(OtherChecks.database(url)));

        List<String> commands = new ArrayList<>(kafka.commands());
        if (printsAcls || !hasAcls) {
            acls.forEach(acl -> commands.add(script.grant(acl)));
        }
        boolean ok = findings.stream().noneMatch(finding -> finding.verdict() == Finding.Verdict.PROBLEM);
        Report report = new Report(ok, findings, commands, acls);
        output.result(report, out -> print(report, out));
        return ok ? 0 : 1;
    }

    /** Settings that name no cluster mean the service that runs on the data folder. */
    private static MeshConfig reach(Settings settings) {
        MeshConfig config = settings.meshConfig();
        if (config.settings().containsKey("bootstrap.servers")) {
            return config;
        }
        Path file = new DataFolder(settings.get(Keys.DATA)).serviceLogin();
        if (Files.notExists(file)) {
            throw new UserError("pass --bootstrap-servers, or the --data of a running service");
        }
        return MeshConfig.load(file);
    }

    private static boolean isEmbedded(Settings settings) {
        return !settings.meshConfig().settings().containsKey("bootstrap.servers")
                && Files.exists(new DataFolder(settings.get(Keys.DATA)).kafkaPassword());
    }

    private static void print(Report report, PrintWriter out) {
        Table table = new Table("CHECK", "VERDICT", "DETAIL");
        report.findings().forEach(finding -> table.row(finding.check(), finding.verdict(), finding.detail()));
        table.print(out);
        if (!report.commands().isEmpty()) {
            out.printf("%nFor a Kafka administrator:%n");
            report.commands().forEach(out::println);
        }
    }
}
