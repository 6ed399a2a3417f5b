import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.stream.IntStream;

/** Runs VectorAdd in three class loaders at once, each with its own copy of the API's classes. */
public class Loaders {
    public static void main(String[] args) throws Exception {
        URL[] path = {new File(args[0]).toURI().toURL(), new File(args[1]).toURI().toURL()};
        for (Thread thread : IntStream.range(0, 3).mapToObj(i -> Thread.ofPlatform().start(() -> run(path))).toList()) {
            thread.join();
        }
        System.gc();
        run(path);
    }

    private static void run(URL[] path) {
        try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            loader.loadClass("VectorAdd").getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
