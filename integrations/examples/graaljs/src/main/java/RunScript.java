import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.HostAccess;
import org.graalvm.polyglot.Source;

/** Runs a JavaScript file that may name the kernels and the API's classes. This is no sandbox. */
void main(String[] args) throws IOException {
    try (Context context = Context.newBuilder("js")
            .allowHostAccess(HostAccess.ALL)
            .allowHostClassLookup(name -> name.equals("Kernels") || name.startsWith("uk.ac.manchester.tornado.api."))
            // A stock JDK interprets the script. The kernels are compiled all the same.
            .option("engine.WarnInterpreterOnly", "false")
            .build()) {
        context.eval(Source.newBuilder("js", new File(args[0])).build());
    }
}
