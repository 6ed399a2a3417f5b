package benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;

/** One quantity that a soak samples, and by how much it may rise and still count as flat. */
final class Gauge {
    static final long KIB = 1024;
    static final long MIB = KIB * KIB;

    private final String name;
    private final long unit;
    private final OptionalLong allowance;
    private final Callable<Long> reading;
    private final List<Long> samples = new ArrayList<>();

    /** With no allowance, it is shown but not judged. */
    Gauge(String name, long unit, OptionalLong allowance, Callable<Long> reading) {
        this.name = name;
        this.unit = unit;
        this.allowance = allowance;
        this.reading = reading;
    }

    static Gauge bytes(String name, long allowance, Callable<Long> reading) {
        return new Gauge(name + ", KiB", KIB, OptionalLong.of(allowance), reading);
    }

    static Gauge count(String name, long allowance, Callable<Long> reading) {
        return new Gauge(name, 1, OptionalLong.of(allowance), reading);
    }

    String name() {
        return name;
    }

    long peek() throws Exception {
        return reading.call();
    }

    long sample() throws Exception {
        samples.add(peek());
        return samples.getLast() / unit;
    }

    private long medianOfQuarter(int quarter) {
        int size = samples.size() / 4;
        return samples.stream().skip((quarter - 1L) * size).limit(size).sorted().toList().get(size / 2);
    }

    /** The first quarter is left out: caches fill and the JIT compiles in it. */
    private long growth() {
        return medianOfQuarter(4) - medianOfQuarter(2);
    }

    boolean grows() {
        return growth() > allowance.orElse(Long.MAX_VALUE);
    }

    String row() {
        return "| %s | %d | %d | %+d | %s | %s |".formatted(name, medianOfQuarter(2) / unit,
                medianOfQuarter(4) / unit, growth() / unit,
                allowance.isPresent() ? allowance.getAsLong() / unit : "",
                allowance.isEmpty() ? "not judged" : grows() ? "GROWS" : "flat");
    }
}
