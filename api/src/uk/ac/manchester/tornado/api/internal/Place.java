package uk.ac.manchester.tornado.api.internal;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;

/** A folder for native code. Whoever could write there could run code as this user. */
record Place(String folder, boolean trustsParents) {
    static final FileAttribute<?> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    private static final int ROOT = 0;
    private static final int WRITABLE_BY_OTHERS = 0022;
    private static final int STICKY = 01000;

    /** Whoever names a folder vouches for those above it. */
    static Place chosen(String folder) {
        return new Place(folder, true);
    }

    /** The best first. */
    static Place[] usual() throws IOException {
        String cache = System.getenv("XDG_CACHE_HOME"), home = System.getenv("HOME");
        if (!isAbsolute(cache)) {
            cache = (isAbsolute(home) ? home : System.getProperty("user.home")) + "/.cache";
        }
        Place temporary = new Place(
                System.getProperty("java.io.tmpdir") + "/gyre-" + Integer.toUnsignedString(user()), false);
        return isAbsolute(cache)
                ? new Place[] {new Place(cache + "/gyre/native", false), temporary}
                : new Place[] {temporary};
    }

    private static boolean isAbsolute(String path) {
        return path != null && path.startsWith("/");
    }

    /** By number, because a container's user often has no name. */
    private static int user() throws IOException {
        if (!System.getProperty("os.name").equals("Linux")) {
            return attribute(Path.of(System.getProperty("user.home")), "unix:uid");
        }
        try (InputStream in = new FileInputStream("/proc/self/status")) {
            String status = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            String effective = status.substring(status.indexOf("\nUid:")).split("\t", 4)[2];
            return Integer.parseUnsignedInt(effective);
        }
    }

    private static int attribute(Path path, String name) throws IOException {
        return (Integer) Files.getAttribute(path, name);
    }

    /** Creates the folder if need be, and returns a path to it that no other user can redirect. */
    Path open() throws IOException {
        Path path = Files.createDirectories(Path.of(folder), OWNER_ONLY).toRealPath();
        int user = user();
        check(path, user, false);
        for (Path above = path.getParent(); above != null && !trustsParents; above = above.getParent()) {
            check(above, user, true);
        }
        return path;
    }

    /** In a sticky folder such as /tmp, others can add names but cannot replace ours. */
    private static void check(Path path, int user, boolean mayBeSticky) throws IOException {
        int owner = attribute(path, "unix:uid"), mode = attribute(path, "unix:mode");
        if (owner != user && owner != ROOT) {
            throw new IOException(path + " belongs to another user");
        }
        if ((mode & WRITABLE_BY_OTHERS) != 0 && !(mayBeSticky && (mode & STICKY) != 0)) {
            throw new IOException("other users can write to " + path);
        }
    }

    /** Some exceptions have only a path for a message. */
    static String describe(Exception e) {
        return switch (e) {
            case AccessDeniedException denied -> "no permission to write " + denied.getFile();
            case FileAlreadyExistsException exists -> exists.getFile() + " is not a folder";
            default -> e.getMessage();
        };
    }
}
