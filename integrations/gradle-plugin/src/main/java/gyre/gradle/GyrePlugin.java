package gyre.gradle;

import gyre.tools.Tool;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.jvm.toolchain.JavaToolchainService;

/** Adds the tasks gyreCheck and gyreDyntest for the main source set, and has check depend on them. */
public final class GyrePlugin implements Plugin<Project> {
    @Override
    public void apply(Project project) {
        project.getPluginManager().apply(JavaPlugin.class);
        var check = register(project, "gyreCheck", Tool.CHECK, "Finds the kernels that will not compile or will be wrong.");
        var dyntest = register(project, "gyreDyntest", Tool.DYNTEST, "Tests each kernel against the JVM.");
        // It is quick, and its options can name a baseline, which Gradle would not watch.
        check.configure(task -> task.doNotTrackState("A baseline may have changed"));
        dyntest.configure(task -> task.shouldRunAfter(check));
        project.getTasks().named("check", task -> task.dependsOn(check, dyntest));
    }

    private static TaskProvider<GyreTask> register(Project project, String name, Tool tool, String description) {
        var java = project.getExtensions().getByType(JavaPluginExtension.class);
        var toolchains = project.getExtensions().getByType(JavaToolchainService.class);
        SourceSet main = java.getSourceSets().getByName(SourceSet.MAIN_SOURCE_SET_NAME);
        return project.getTasks().register(name, GyreTask.class, task -> {
            task.setGroup("verification");
            task.setDescription(description);
            task.getTool().set(tool);
            task.getClasses().from(main.getOutput().getClassesDirs());
            task.getClassPath().from(main.getRuntimeClasspath(), main.getCompileClasspath());
            task.getSourceRoots().from(main.getAllJava().getSourceDirectories());
            task.getJavaLauncher().convention(toolchains.launcherFor(java.getToolchain()));
            task.getReportFolder().convention(project.getLayout().getBuildDirectory().dir("reports/" + name));
        });
    }
}
