package uk.ac.manchester.tornado.api.internal;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.CodeSource;

/** Loads libgyre.so, which at once starts the best driver on another thread. */
@SuppressWarnings("restricted")
final class Library {
    private static final String FILE_NAME = System.mapLibraryName("gyre");

    private static boolean isLoaded;

    private Library() {}

    static synchronized void load() {
        if (isLoaded) {
            return;
        }
        // The JDK copies the environment on first use, which must not be while OpenCL starts with
        // a variable added to it.
        System.getenv();
        File inSdk = findInSdk();
        if (inSdk == null || !inSdk.isFile() || !tryLoad(inSdk.getPath())) {
            loadFromJar();
        }
        isLoaded = true;
    }

    /** Anywhere but in an SDK, a folder three levels up could be anybody's. */
    private static File findInSdk() {
        CodeSource source = Library.class.getProtectionDomain().getCodeSource();
        if (source == null || source.getLocation() == null) {
            return null;
        }
        try {
            String folder = new File(source.getLocation().toURI()).getParent();
            return folder != null && folder.endsWith("/share/java/tornado")
                    ? new File(folder, "../../../lib/" + FILE_NAME)
                    : null;
        } catch (URISyntaxException | IllegalArgumentException notAFile) {
            return null;
        }
    }

    /** A file can serve only one class loader, so each further one gets a copy. */
    private static void loadFromJar() {
        Bundle bundle = new Bundle(Library.class, "runtime");
        try {
            if (!bundle.exists()) {
                loadFromLibraryPath();
                return;
            }
            Path library = bundle.unpack().resolve(FILE_NAME);
            Path file = library;
            for (int copy = 2; !tryLoad(file.toString()); copy++) {
                file = library.resolveSibling(System.mapLibraryName("gyre-" + copy));
                bundle.copy(FILE_NAME, file);
            }
        } catch (IOException e) {
            throw new UnsatisfiedLinkError(e.getMessage());
        }
    }

    private static void loadFromLibraryPath() {
        try {
            System.loadLibrary("gyre");
        } catch (UnsatisfiedLinkError e) {
            throw new UnsatisfiedLinkError("This jar has no native code for " + Bundle.platform()
                    + ". Build Gyre on such a machine, and keep META-INF/gyre when you repackage it ("
                    + e.getMessage() + ")");
        }
    }

    /** Returns false if another class loader has this file. Only the message says so. */
    private static boolean tryLoad(String path) {
        try {
            System.load(path);
            return true;
        } catch (UnsatisfiedLinkError e) {
            if (String.valueOf(e.getMessage()).endsWith("in another classloader")) {
                return false;
            }
            throw e;
        }
    }
}
