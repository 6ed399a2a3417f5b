package uk.ac.manchester.tornado.api.internal;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.Map;

/** Native files that a jar carries, as cmake/Bundle.cmake lays them out. */
public final class Bundle {
    private static final String FOLDER_PROPERTY = "gyre.native.dir";

    private final Class<?> owner;
    private final String name;
    private final Map<String, Long> sizes = new LinkedHashMap<>();
    private String digest;

    /** The bundle of that name among the resources of {@code owner}. */
    public Bundle(Class<?> owner, String name) {
        this.owner = owner;
        this.name = name;
    }

    static String platform() {
        String system = System.getProperty("os.name"), processor = System.getProperty("os.arch");
        return (system.startsWith("Mac") ? "Darwin" : system) + "-"
                + (processor.equals("amd64") ? "x86_64" : processor);
    }

    private String resource(String file) {
        return "/META-INF/gyre/" + name + "-" + platform() + "/" + file;
    }

    public boolean exists() {
        return owner.getResource(resource("index")) != null;
    }

    private InputStream open(String file) throws IOException {
        InputStream in = owner.getResourceAsStream(resource(file));
        if (in == null) {
            throw new IOException("the jar lacks " + resource(file));
        }
        return in;
    }

    private void readIndex() throws IOException {
        try (InputStream in = open("index")) {
            String[] lines = new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\n");
            digest = lines[0];
            for (int i = 1; i < lines.length; i++) {
                String[] fields = lines[i].split(" ", 2);
                sizes.put(fields[1], Long.valueOf(fields[0]));
            }
        }
    }

    /**
     * Returns a folder that holds the files, which may be run and which only this user can change.
     * Any number of processes may call this at once.
     */
    public Path unpack() throws IOException {
        readIndex();
        String chosen = System.getProperty(FOLDER_PROPERTY, "");
        StringBuilder refusals = new StringBuilder();
        for (Place place : chosen.isEmpty() ? Place.usual() : new Place[] {Place.chosen(chosen)}) {
            try {
                return unpackIn(place.open().resolve(name + "-" + digest));
            } catch (IOException | InvalidPathException e) {
                refusals.append("\n  ").append(place.folder()).append(": ").append(Place.describe(e));
            }
        }
        throw new IOException("Gyre cannot unpack its native code. Set -D" + FOLDER_PROPERTY
                + " to a folder that only you can write to, and whose files may be run." + refusals);
    }

    private Path unpackIn(Path folder) throws IOException {
        for (String file : sizes.keySet()) {
            copy(file, folder.resolve(file));
        }
        return folder;
    }

    void copy(String file, Path target) throws IOException {
        if (target.toFile().length() != sizes.get(file)) {
            write(file, target);
        }
        if (!Files.isExecutable(target)) {
            throw new IOException("its files cannot be run; is the file system mounted noexec?");
        }
    }

    /** The file appears whole or not at all, and a process that has mapped an earlier one keeps it. */
    private void write(String file, Path target) throws IOException {
        Files.createDirectories(target.getParent(), Place.OWNER_ONLY);
        Path partial = Files.createTempFile(target.getParent(), null, ".part", Place.OWNER_ONLY);
        try {
            try (InputStream in = open(file); FileOutputStream out = new FileOutputStream(partial.toFile())) {
                if (in.transferTo(out) != sizes.get(file)) {
                    throw new IOException(resource(file) + " was changed when the jar was repackaged");
                }
                out.getFD().sync();
            }
            publish(partial, target);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** A program that is running finds its own folder by its file, so a sound one is not replaced. */
    private static void publish(Path partial, Path target) throws IOException {
        try {
            Files.createLink(target, partial);
        } catch (IOException existsOrNoLinks) {
            if (target.toFile().length() != Files.size(partial)) {
                Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }
}
