package dev.meshkeep.checkpoint.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The address of a PostgreSQL database, as people and hosting services write it. No message repeats it. */
public final class DatabaseUrl {
    private static final Pattern LIBPQ =
            Pattern.compile("(?i)postgres(?:ql)?://(?:([^:@/]*)(?::(.*))?@)?([^@/?]*)(?:/([^?]*))?(?:\\?(.*))?");

    private static final Pattern OPTION = Pattern.compile("(?<=[?&])(\\w+)=([^&]*)");

    /** The driver ignores an option that it does not know, and knows these by other names than libpq. */
    private static final Map<String, String> DRIVER_NAMES = Map.of(
            "application_name", "ApplicationName",
            "channel_binding", "channelBinding",
            "connect_timeout", "connectTimeout",
            "gssencmode", "gssEncMode",
            "require_auth", "requireAuth",
            "sslnegotiation", "sslNegotiation");

    private DatabaseUrl() {}

    public static boolean isOne(String text) {
        return text.strip().matches("(?is)(jdbc:|postgres(ql)?://).*");
    }

    /** The JDBC URL for {@code postgres://user:password@host:port/database?options}, or for a JDBC URL itself. */
    public static String jdbc(String text) {
        String url = text.strip();
        Matcher parts = LIBPQ.matcher(url);
        if (parts.matches()) {
            List<String> options = new ArrayList<>();
            if (parts.group(1) != null) options.add("user=" + asOption(parts.group(1)));
            if (parts.group(2) != null) options.add("password=" + asOption(parts.group(2)));
            if (parts.group(5) != null) options.add(parts.group(5).replace("+", "%2B"));
            url = "jdbc:postgresql://%s/%s?%s"
                    .formatted(
                            parts.group(3).isEmpty() ? "localhost" : parts.group(3),
                            Objects.requireNonNullElse(parts.group(4), ""),
                            String.join("&", options));
        }
        if (!isValid(url)) {
            throw new IllegalArgumentException(
                    "the database must be a URL such as postgres://user:password@host:5432/name or jdbc:postgresql://host/name?user=user");
        }
        return OPTION.matcher(url)
                .replaceAll(option -> Matcher.quoteReplacement(forDriver(option.group(1), option.group(2))));
    }

    private static String forDriver(String option, String value) {
        if (!option.equals("target_session_attrs")) return DRIVER_NAMES.getOrDefault(option, option) + "=" + value;
        return "targetServerType="
                + switch (value) {
                    case "any" -> "any";
                    case "read-write", "primary" -> "primary";
                    case "read-only", "standby" -> "secondary";
                    case "prefer-standby" -> "preferSecondary";
                    default ->
                        throw new IllegalArgumentException(
                                "the database's target_session_attrs must be any, read-write, primary, read-only, standby or prefer-standby");
                };
    }

    /** The driver logs a URL that it cannot parse, password and all, so it sees the address without the options. */
    private static boolean isValid(String url) {
        String address = url.replaceFirst("(?s)\\?.*", "");
        return address.startsWith("jdbc:postgresql:")
                && !address.contains("@")
                && !Pattern.compile("%(?!\\p{XDigit}{2})").matcher(url).find()
                && !address.matches(".*//[^/\\[]*:(?!\\d+([,/]|$)).*")
                && hasDriver(address);
    }

    private static boolean hasDriver(String address) {
        try {
            return DriverManager.getDriver(address) != null;
        } catch (SQLException none) {
            return false;
        }
    }

    /** Escapes what is special in a JDBC option. What was escaped already stays so, and a lone % stands for itself. */
    private static String asOption(String text) {
        return URLEncoder.encode(text, UTF_8).replaceAll("%25(\\p{XDigit}{2})", "%$1");
    }
}
