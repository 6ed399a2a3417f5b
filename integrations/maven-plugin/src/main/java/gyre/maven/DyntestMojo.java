package gyre.maven;

import gyre.tools.Tool;
import java.util.List;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Runs tornado-dyntest on the compiled classes, and fails the build if a kernel fails. */
@Mojo(name = "dyntest", defaultPhase = LifecyclePhase.TEST,
        requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME, threadSafe = true)
public final class DyntestMojo extends ToolMojo {
    /** Words for the command line of tornado-dyntest. */
    @Parameter(property = "gyre.dyntest.options")
    private List<String> dyntestOptions = List.of();

    /** Skips this goal, as it does Surefire's. */
    @Parameter(property = "skipTests", defaultValue = "${maven.test.skip}")
    private boolean skipTests;

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (skipTests) {
            getLog().info("Tests are skipped");
        } else {
            run(Tool.DYNTEST, dyntestOptions);
        }
    }
}
