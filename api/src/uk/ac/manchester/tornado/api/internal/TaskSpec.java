package uk.ac.manchester.tornado.api.internal;

import java.util.Arrays;
import java.util.List;

/**
 * A task as it was declared.
 *
 * @param name {@code graph.task}
 * @param call the arguments, after a Java task's code or before a library task's tuning
 * @param deviceChoice {@code backend:device}, or null for the graph's
 * @param prebuilt null unless it is a prebuilt task
 * @param callee null unless it is a library task
 */
public record TaskSpec(String name, Object[] call, String deviceChoice, Prebuilt prebuilt, Callee callee) {
    /** A kernel from a file, with the {@code Access.position} of each argument. */
    public record Prebuilt(String entry, String path, byte[] code, byte[] access, int[] atomics) {}

    /** A function of a native library. */
    public record Callee(String library, String function) {}

    List<Object> arguments() {
        return Arrays.asList(call).subList(prebuilt == null && callee == null ? 1 : 0,
                callee == null ? call.length : call.length - 1);
    }
}
