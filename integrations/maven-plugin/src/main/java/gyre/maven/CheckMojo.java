package gyre.maven;

import gyre.tools.Tool;
import java.util.List;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Runs tornado-check on the compiled classes, and fails the build if it finds an error. */
@Mojo(name = "check", defaultPhase = LifecyclePhase.PROCESS_CLASSES,
        requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME, threadSafe = true)
public final class CheckMojo extends ToolMojo {
    /** Words for the command line of tornado-check. */
    @Parameter(property = "gyre.check.options")
    private List<String> checkOptions = List.of();

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        run(Tool.CHECK, checkOptions);
    }
}
