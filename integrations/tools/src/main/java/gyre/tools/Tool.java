package gyre.tools;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import uk.ac.manchester.tornado.api.internal.Bundle;

/** A command of the SDK, run on a project's classes from the copy that this jar carries. */
public enum Tool {
    CHECK("check", "check.sarif", "--sarif"),
    // A plugin in a parent build also meets modules that have no kernel. A build has no use for the
    // speed-up, for whose sake the largest trial would take most of the time.
    DYNTEST("dyntest", "TEST-dyntest.xml", "--allow-empty", "--max-work=262144", "--junit");

    /** What a build tool knows of a project. Options may name files relative to {@code folder}. */
    public record Project(File folder, Collection<File> classes, Collection<File> classPath,
            Collection<File> sourceRoots, File javaHome, File reportFolder) {}

    /** What the command printed, and how it ended. */
    public record Result(Tool tool, int status, String text) {
        public boolean passed() {
            return status == 0;
        }

        public boolean foundErrors() {
            return status == 1;
        }

        public boolean hasWarnings() {
            return text.contains(": warning[");
        }

        public String failure() {
            return tool.command + (foundErrors() ? " found errors" : " could not finish (status " + status + ")")
                    + "; see its report above";
        }
    }

    private final String command;
    private final String reportName;
    private final List<String> flagsBeforeReport;

    Tool(String name, String reportName, String... flagsBeforeReport) {
        command = "tornado-" + name;
        this.reportName = reportName;
        this.flagsBeforeReport = List.of(flagsBeforeReport);
    }

    public Result run(Project project, List<String> options) throws IOException, InterruptedException {
        Path folder = Files.createDirectories(project.reportFolder().toPath()).toAbsolutePath();
        Path report = folder.resolve(reportName), log = folder.resolve(command + ".txt");
        Files.deleteIfExists(report);
        List<File> classes = project.classes().stream().filter(File::exists).toList();
        if (classes.isEmpty()) {
            return new Result(this, 0, "No classes have been compiled, so " + command + " has nothing to do");
        }
        Path sdk = new Bundle(Tool.class, "tools").unpack();
        List<String> words = new ArrayList<>(List.of(sdk.resolve("bin").resolve(command).toString()));
        words.addAll(flagsBeforeReport);
        words.add(report.toString());
        // One entry a word, because Linux limits a word to 128 KB.
        project.classPath().forEach(entry -> words.add("--classpath=" + entry.getAbsolutePath()));
        project.sourceRoots().forEach(root -> words.add("--source-path=" + root.getAbsolutePath()));
        classes.forEach(input -> words.add(input.getAbsolutePath()));
        words.addAll(options);

        ProcessBuilder builder = new ProcessBuilder(words).directory(project.folder())
                .redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().put("JAVA_HOME", checkedJdk(project.javaHome()));
        builder.environment().put("TORNADOVM_HOME", sdk.toString());
        int status = await(builder.start());
        return new Result(this, status, new String(Files.readAllBytes(log), StandardCharsets.UTF_8).stripTrailing());
    }

    /** The commands would pass over a wrong JAVA_HOME and look for another JDK. */
    private static String checkedJdk(File home) throws IOException {
        if (!new File(home, "release").isFile()) {
            throw new IOException(home + " is not a JDK");
        }
        return home.getAbsolutePath();
    }

    private static int await(Process process) throws IOException, InterruptedException {
        try {
            process.getOutputStream().close();
            return process.waitFor();
        } finally {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroy();
        }
    }
}
