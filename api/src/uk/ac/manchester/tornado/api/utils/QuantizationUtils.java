package uk.ac.manchester.tornado.api.utils;

import uk.ac.manchester.tornado.api.types.arrays.Int8Array;

/** Dot products of numbers quantised to signed bytes. */
public class QuantizationUtils {
    public QuantizationUtils() {}

    /** {@code sum} plus the dot product of the four bytes at each offset. */
    public static int dp4a(Int8Array a, long aOffset, Int8Array b, long bOffset, int sum) {
        int i = firstOfFour(aOffset, a.getSize());
        int j = firstOfFour(bOffset, b.getSize());
        return dp4a_packed(word(a, i), word(b, j), sum);
    }

    /** As {@link #dp4a(Int8Array, long, Int8Array, long, int)}, with a heap or local array. */
    public static int dp4a(Int8Array a, long aOffset, byte[] b, long bOffset, int sum) {
        int i = firstOfFour(aOffset, a.getSize());
        int j = firstOfFour(bOffset, b.length);
        return dp4a_packed(word(a, i), word(b[j], b[j + 1], b[j + 2], b[j + 3]), sum);
    }

    private static int word(Int8Array array, int i) {
        return word(array.get(i), array.get(i + 1), array.get(i + 2), array.get(i + 3));
    }

    private static int word(byte lowest, byte second, byte third, byte highest) {
        return lowest & 0xFF | (second & 0xFF) << 8 | (third & 0xFF) << 16 | highest << 24;
    }

    private static int firstOfFour(long offset, int length) {
        if (offset > length - 4) {
            throw new IllegalArgumentException("Fewer than four bytes follow the offset");
        }
        return (int) offset;
    }

    /** {@code sum} plus the dot product of the four bytes packed in each int. */
    public static int dp4a_packed(int a, int b, int sum) {
        return sum + (byte) a * (byte) b + (byte) (a >> 8) * (byte) (b >> 8)
                + (byte) (a >> 16) * (byte) (b >> 16) + (a >> 24) * (b >> 24);
    }

    /** The real value of a quantised dot product, given the scale of each operand. */
    public static float dequantizeFusedResult(int dotProduct, float weightScale, float inputScale) {
        return dotProduct * weightScale * inputScale;
    }
}
