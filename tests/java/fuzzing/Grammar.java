package fuzzing;

import java.util.List;
import java.util.Map;

/** The templates of expressions. Each gives the same bits on the JVM and on any device. */
final class Grammar {
    /** Operators alone, which leave a loop fit for every schedule. */
    static final Map<Type, List<String>> ARITHMETIC = Map.of(
            Type.INT, templates("""
                    $I + $I; $I + $I; $I - $I; $I * $I; - $I; ~$I; $I & $I; $I | $I; $I ^ $I; $I << $I
                    $I >> $I; $I >>> $I; $I / 3; $I / -8; $I % 7; $I % 16; $I / ($I | 1); $I % ($I | 1)
                    $Z ? $I : $I; (int) $L; (int) $F; (int) $D; (int) (byte) $I; (int) (short) $I
                    (int) (char) $I; Math.min($I, $I); Math.max($I, $I); Math.abs($I)"""),
            Type.LONG, templates("""
                    $L + $L; $L - $L; $L * $L; $L * $I; - $L; ~$L; $L & $L; $L | $L; $L ^ $L; $L << $I
                    $L >> $I; $L >>> $L; $L / 10; $L % -3; $L / ($L | 1); $L % ($I | 1); $Z ? $L : $L
                    (long) $I; (long) $F; (long) $D; Math.min($L, $L); Math.max($L, $L); Math.abs($L)"""),
            Type.FLOAT, templates("""
                    $F + $F; $F + $F; $F - $F; $F * $F; $F * $F + $F; $F / $F; - $F; $Z ? $F : $F
                    (float) $I; (float) $L; (float) $D; Math.min($F, $F); Math.max($F, $F); Math.abs($F)
                    (float) Math.sqrt($F); TornadoMath.sqrt($F); TornadoMath.floor($F)"""),
            Type.DOUBLE, templates("""
                    $D + $D; $D - $D; $D * $D; $D * $D - $D; $D / $D; - $D; $Z ? $D : $D; (double) $I
                    (double) $L; (double) $F; Math.min($D, $D); Math.max($D, $D); Math.abs($D)
                    Math.sqrt($D); Math.floor($D); Math.ceil($D); Math.rint($D)"""),
            Type.BOOLEAN, templates("""
                    $I < $I; $I <= $I; $I == $I; $I != $I; $I >= 0; ($I & 1) == 0; $L > $L; $L == $L
                    $F < $F; $F >= $F; $F == $F; $F != $F; $D > $D; $D <= $D; !$Z; $Z && $Z; $Z || $Z
                    $Z ^ $Z; $Z & $Z; $Z == $Z; $Z ? $Z : $Z"""));

    /** What indices and their guards are made of, with some sums and products that wrap around. */
    static final Map<Type, List<String>> INDEXING = Map.of(
            Type.INT, templates("""
                    $I + $I; $I + 1; $I - 1; $I - $I; $I * $I; $I * 2; $I * 3 + 1; - $I; ~$I; $I / 2; $I / 4
                    $I / -1; $I / 3; $I % 4; $I % 5; $I % ($I | 1); $I / (($I & 7) + 1); $I & 15; $I & -4
                    $I & $I; $I | $I; $I ^ $I; $I >> 1; $I >>> 1; $I >>> 28; $I >> $I; $I >>> $I; $I << 2
                    $I << 30; $I << $I; $I * 0x4000_0000; $I + Integer.MAX_VALUE; $I - Integer.MIN_VALUE
                    Math.abs($I); Math.min($I, $I); Math.max($I, $I); $Z ? $I : $I; (int) (byte) $I
                    (int) (char) $I; (int) ((long) $I * $I >> 16); Integer.numberOfLeadingZeros($I)"""),
            Type.BOOLEAN, templates("""
                    $I < $I; $I <= $I; $I > $I; $I >= $I; $I == $I; $I != $I; $I >= 0; $I < 0; $I != 0
                    $Z && $Z; $Z || $Z; !$Z; $Z & $Z; $Z | $Z; (long) $I + $I < $I"""));

    /** The JDK's pure methods, objects, enums, lambdas and the API's value types. */
    static final Map<Type, List<String>> LIBRARY = Map.ofEntries(
            Map.entry(Type.INT, templates("""
                    Integer.bitCount($I); Long.bitCount($L); Integer.numberOfLeadingZeros($I)
                    Long.numberOfTrailingZeros($L); Integer.numberOfTrailingZeros($I); Integer.reverse($I)
                    Integer.reverseBytes($I); Integer.rotateLeft($I, $I); Integer.highestOneBit($I)
                    Integer.signum($I); Integer.compare($I, $I); Integer.compareUnsigned($I, $I)
                    Long.compare($L, $L); Float.compare($F, $F); Double.compare($D, $D); Math.round($F)
                    Integer.divideUnsigned($I, $I | 1); Math.floorDiv($I, $I | 1); Math.floorMod($I, 5)
                    Float.floatToIntBits($F); Math.getExponent($F); TornadoMath.clamp($I, -5, 90)
                    Parts.PRIMES[$I & 7]; Parts.gcd($I, $I); $P.count(); $B.next(); $K.ordinal()
                    $K.factor; $K.scale($I); $U.applyAsInt($I); Parts.cells($G); Long.hashCode($L)""")),
            Map.entry(Type.LONG, templates("""
                    Long.rotateRight($L, $I); Long.reverse($L); Long.lowestOneBit($L); Math.round($D)
                    Math.multiplyHigh($L, $L); Math.floorMod($L, $L | 1); Integer.toUnsignedLong($I)
                    Long.remainderUnsigned($L, $L | 1); Double.doubleToLongBits($D); $B.total""")),
            Map.entry(Type.FLOAT, templates("""
                    $F % $F; Math.fma($F, $F, $F); Math.signum($F); Math.copySign($F, (float) $I)
                    Float.intBitsToFloat($I); Math.nextUp($F); Math.ulp($F); Parts.WEIGHTS[$I & 3]
                    Float.float16ToFloat(Float.floatToFloat16($F)); TornadoMath.min($F, $F)
                    $P.weight(); $G.area(); $V.getY(); $V.get($I & 3); Float4.dot($V, $V)
                    $H.getFloat32()""")),
            Map.entry(Type.DOUBLE, templates("""
                    $D % $D; Math.fma($D, $D, $D); Math.signum($D); Math.copySign($D, (double) $L)
                    Double.longBitsToDouble($L); Math.toRadians($D); $B.level""")),
            Map.entry(Type.BOOLEAN, templates("""
                    Float.isNaN($F); Double.isInfinite($D); Float.isFinite($F); $K == $K
                    $G instanceof Square""")),
            Map.entry(Type.PAIR, templates("""
                    new Pair($I, $F); $P.plus($P); $P.heavier($P); $Z ? $P : $P; $B.last""")),
            Map.entry(Type.BOX, templates("new Box($L, $D)")),
            Map.entry(Type.KIND, templates("Kind.MIDDLE; Kind.HIGH; $Z ? $K : $K; $Z ? Kind.HIGH : $K")),
            Map.entry(Type.FIGURE, templates("""
                    (Figure) new Square($F); (Figure) new Strip($I, $F); $Z ? $G : $G""")),
            Map.entry(Type.FUNCTION, templates("""
                    Parts.adder($I); Parts.mixer($L); $Z ? $U : $U; Parts.adder($I).andThen(Parts.mixer($L))
                    (IntUnaryOperator) Integer::bitCount""")),
            Map.entry(Type.VECTOR, templates("""
                    new Float4($F, $F, $F, $F); Float4.add($V, $V); Float4.mult($V, $F)
                    Float4.min($V, $V); Float4.sub($V, $V)""")),
            Map.entry(Type.HALF, templates("""
                    new HalfFloat($F); HalfFloat.add($H, $H); HalfFloat.mult($H, $H)""")));

    /** These throw for some operands. */
    static final Map<Type, List<String>> RISKY = Map.of(
            Type.INT, templates("""
                    $I / $I; $I % ($I & 63); Math.addExact($I, $I); Math.toIntExact($L >> 20)
                    Parts.PRIMES[$I % 9]; Math.floorDiv($I, $I); ($Z || $Z || $Z ? $P : (Pair) null).count()"""),
            Type.LONG, templates("$L / $L; $L % $I; Math.multiplyExact($L, 3L)"),
            Type.FLOAT, templates("((Square) $G).side()"));

    private Grammar() {}

    private static List<String> templates(String text) {
        return List.of(text.split("; |\n"));
    }
}
