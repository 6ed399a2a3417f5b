package uk.ac.manchester.tornado.matrix;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import uk.ac.manchester.tornado.api.types.arrays.DoubleArray;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;

/**
 * Reads sparse matrices in the coordinate form of the Matrix Market format. A symmetric matrix is
 * expanded. A pattern gets pseudo-random values below 256, the same on every run. A file that
 * cannot be read throws {@link UncheckedIOException}, and a malformed one {@link
 * IllegalArgumentException}.
 */
public class SparseMatrixUtils {
    /** A matrix in compressed sparse row form. */
    public static class CSRMatrix<T> {
        /** The number of entries. */
        public int n;

        /** The number of rows. */
        public int size;

        /** The entries' values, row by row. */
        public T vals;

        /** Where each row's entries start, and then {@link #n}. */
        public IntArray rows;

        /** The entries' columns. */
        public IntArray cols;

        public CSRMatrix() {}
    }

    private static final List<String> FIELDS = List.of("real", "double", "integer", "pattern");
    private static final List<String> SYMMETRIES = List.of("general", "symmetric", "skew-symmetric");

    private record Entry(int row, int column, double value) {}

    public SparseMatrixUtils() {}

    public static CSRMatrix<DoubleArray> loadMatrixD(String path) {
        return load(open(path), DoubleArray::fromArray);
    }

    public static CSRMatrix<FloatArray> loadMatrixF(String path) {
        return loadMatrixF(open(path));
    }

    /** Reads the stream and closes it. */
    public static CSRMatrix<FloatArray> loadMatrixF(InputStream input) {
        return load(input, values -> {
            FloatArray floats = new FloatArray(values.length);
            for (int i = 0; i < values.length; i++) {
                floats.set(i, (float) values[i]);
            }
            return floats;
        });
    }

    private static InputStream open(String path) {
        try {
            return new FileInputStream(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <T> CSRMatrix<T> load(InputStream input, Function<double[], T> toArray) {
        try (var reader =
                new BufferedReader(new InputStreamReader(input, StandardCharsets.UTF_8))) {
            String[] banner = words(reader.readLine(), 5);
            if (!banner[1].equals("matrix") || !banner[2].equals("coordinate")) {
                throw new IllegalArgumentException(
                        "Not a Matrix Market coordinate matrix: " + String.join(" ", banner));
            }
            if (!FIELDS.contains(banner[3]) || !SYMMETRIES.contains(banner[4])) {
                throw new IllegalArgumentException(
                        "Cannot read a matrix that is " + banner[3] + " " + banner[4]);
            }
            String[] shape = words(nextData(reader), 3);
            int rows = Integer.parseInt(shape[0]);
            int columns = Integer.parseInt(shape[1]);
            int count = Integer.parseInt(shape[2]);
            if (rows < 0 || rows == Integer.MAX_VALUE || columns < 0 || count < 0
                    || (rows != columns && !banner[4].equals("general"))) {
                throw new IllegalArgumentException(
                        "Not the size of a " + banner[4] + " matrix: " + String.join(" ", shape));
            }
            boolean pattern = banner[3].equals("pattern");
            Random random = new Random(7);
            List<Entry> entries = new ArrayList<>();
            for (int left = count; left > 0; left--) {
                String[] line = words(nextData(reader), pattern ? 2 : 3);
                int row = index(line[0], rows);
                int column = index(line[1], columns);
                double value = pattern ? random.nextFloat() * 256 : Double.parseDouble(line[2]);
                entries.add(new Entry(row, column, value));
                if (row != column && !banner[4].equals("general")) {
                    boolean skew = banner[4].equals("skew-symmetric");
                    entries.add(new Entry(column, row, skew ? -value : value));
                }
            }
            return compress(entries, rows, toArray);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <T> CSRMatrix<T> compress(List<Entry> entries, int rows,
                                             Function<double[], T> toArray) {
        entries.sort(Comparator.comparingInt(Entry::row).thenComparingInt(Entry::column));
        int[] starts = new int[rows + 1];
        entries.forEach(entry -> starts[entry.row() + 1]++);
        for (int row = 0; row < rows; row++) {
            starts[row + 1] += starts[row];
        }
        CSRMatrix<T> matrix = new CSRMatrix<>();
        matrix.n = entries.size();
        matrix.size = rows;
        matrix.rows = IntArray.fromArray(starts);
        matrix.cols = IntArray.fromArray(entries.stream().mapToInt(Entry::column).toArray());
        matrix.vals = toArray.apply(entries.stream().mapToDouble(Entry::value).toArray());
        return matrix;
    }

    private static String nextData(BufferedReader reader) throws IOException {
        String line = reader.readLine();
        while (line != null && (line.isBlank() || line.startsWith("%"))) {
            line = reader.readLine();
        }
        return line;
    }

    private static String[] words(String line, int count) {
        if (line == null) {
            throw new IllegalArgumentException("The Matrix Market file ends early");
        }
        String[] words = line.strip().toLowerCase(Locale.ROOT).split("\\s+");
        if (words.length < count) {
            throw new IllegalArgumentException("Expected " + count + " fields in: " + line);
        }
        return words;
    }

    private static int index(String text, int limit) {
        int index = Integer.parseInt(text);
        if (index < 1 || index > limit) {
            throw new IllegalArgumentException("Index " + index + " is outside 1 to " + limit);
        }
        return index - 1;
    }
}
