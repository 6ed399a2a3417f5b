package uk.ac.manchester.tornado.dyntest;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import uk.ac.manchester.tornado.api.internal.Bundle;

/** Runs {@code tornado-dyntest} from a test of JUnit 5 or any other framework. */
public final class Dyntest {
    private static final int FOUND_ERRORS = 1;

    private Dyntest() {}

    /**
     * Tests a kernel in a child process.
     *
     * @param method a method's name, which a descriptor may follow to choose among overloads
     * @param options words for the command line, such as {@code "--arg", "n=64"}
     * @throws AssertionError with the report, if the kernel has an error
     * @throws IllegalStateException if it cannot be tested
     */
    public static void assertPasses(Class<?> owner, String method, String... options) {
        try {
            String classPath = origin(owner) + File.pathSeparator + System.getProperty("java.class.path");
            List<String> words = new ArrayList<>(List.of(command().toString(), "--classpath", classPath,
                    "--method", owner.getName() + "#" + method));
            words.addAll(List.of(options));
            ProcessBuilder builder = new ProcessBuilder(words).redirectErrorStream(true);
            builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
            Process child = builder.start();
            String report = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            int status = child.waitFor();
            if (status == FOUND_ERRORS) {
                throw new AssertionError(report);
            } else if (status != 0) {
                throw new IllegalStateException(report);
            }
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("Cannot run tornado-dyntest; is TORNADOVM_HOME the SDK?", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while tornado-dyntest ran", e);
        }
    }

    private static Path origin(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    /** A build tool may have copied this jar out of the SDK. */
    private static Path command() throws IOException, URISyntaxException {
        Bundle tools = new Bundle(Dyntest.class, "tools");
        if (tools.exists()) {
            return tools.unpack().resolve("bin/tornado-dyntest");
        }
        Path beside = origin(Dyntest.class).resolveSibling("../../../bin/tornado-dyntest");
        String home = System.getenv("TORNADOVM_HOME");
        return home == null || Files.exists(beside) ? beside : Path.of(home, "bin", "tornado-dyntest");
    }
}
