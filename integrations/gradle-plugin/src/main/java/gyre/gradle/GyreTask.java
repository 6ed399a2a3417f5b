package gyre.gradle;

import gyre.tools.Tool;
import java.io.IOException;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.ProjectLayout;
import org.gradle.api.logging.LogLevel;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.VerificationException;
import org.gradle.jvm.toolchain.JavaLauncher;
import org.gradle.work.DisableCachingByDefault;

/** Runs tornado-check or tornado-dyntest on compiled classes. */
@DisableCachingByDefault(because = "The reports hold this machine's paths and devices")
public abstract class GyreTask extends DefaultTask {
    @Inject
    public GyreTask() {}

    @Input
    public abstract Property<Tool> getTool();

    /** Words for the tool's command line. */
    @Input
    public abstract ListProperty<String> getOptions();

    @Classpath
    public abstract ConfigurableFileCollection getClasses();

    @Classpath
    public abstract ConfigurableFileCollection getClassPath();

    /** An input, because a comment can suppress a finding. */
    @InputFiles
    public abstract ConfigurableFileCollection getSourceRoots();

    @Nested
    public abstract Property<JavaLauncher> getJavaLauncher();

    @OutputDirectory
    public abstract DirectoryProperty getReportFolder();

    @Inject
    protected abstract ProjectLayout getLayout();

    @TaskAction
    public void run() throws IOException, InterruptedException {
        var project = new Tool.Project(getLayout().getProjectDirectory().getAsFile(), getClasses().getFiles(),
                getClassPath().getFiles(), getSourceRoots().getFiles(),
                getJavaLauncher().get().getMetadata().getInstallationPath().getAsFile(),
                getReportFolder().get().getAsFile());
        Tool.Result result = getTool().get().run(project, getOptions().get());
        getLogger().log(!result.passed() ? LogLevel.ERROR : result.hasWarnings() ? LogLevel.WARN : LogLevel.LIFECYCLE,
                result.text());
        if (result.foundErrors()) {
            throw new VerificationException(result.failure());
        } else if (!result.passed()) {
            throw new GradleException(result.failure());
        }
    }
}
