package gyre.maven;

import gyre.tools.Tool;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;

/** What the goals share: the project's description, and how a result ends the build. */
abstract class ToolMojo extends AbstractMojo {
    /** Skips every goal of this plugin. */
    @Parameter(property = "gyre.skip", defaultValue = "false")
    private boolean skip;

    /** The JDK that the classes are for. */
    @Parameter(property = "gyre.javaHome", defaultValue = "${java.home}")
    private File javaHome;

    /** Where the reports go. */
    @Parameter(defaultValue = "${project.build.directory}/gyre")
    private File reportFolder;

    @Parameter(defaultValue = "${project.basedir}", readonly = true)
    private File folder;

    @Parameter(defaultValue = "${project.build.outputDirectory}", readonly = true)
    private File classes;

    @Parameter(defaultValue = "${project.compileSourceRoots}", readonly = true)
    private List<String> sourceRoots;

    @Parameter(defaultValue = "${project.compileClasspathElements}", readonly = true)
    private List<String> compileClassPath;

    @Parameter(defaultValue = "${project.runtimeClasspathElements}", readonly = true)
    private List<String> runtimeClassPath;

    final void run(Tool tool, List<String> options) throws MojoExecutionException, MojoFailureException {
        if (skip) {
            getLog().info("Skipped");
            return;
        }
        List<File> classPath = Stream.concat(compileClassPath.stream(), runtimeClassPath.stream())
                .distinct().map(File::new).toList();
        var project = new Tool.Project(folder, List.of(classes), classPath,
                sourceRoots.stream().map(File::new).toList(), javaHome, reportFolder);
        try {
            report(tool.run(project, options));
        } catch (IOException e) {
            throw new MojoExecutionException(e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("Interrupted", e);
        }
    }

    private void report(Tool.Result result) throws MojoExecutionException, MojoFailureException {
        Consumer<String> log = !result.passed() ? getLog()::error
                : result.hasWarnings() ? getLog()::warn
                : getLog()::info;
        result.text().lines().forEach(log);
        if (result.foundErrors()) {
            throw new MojoFailureException(result.failure());
        } else if (!result.passed()) {
            throw new MojoExecutionException(result.failure());
        }
    }
}
