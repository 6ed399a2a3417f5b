package benchmarks;

import static benchmarks.Gauge.KIB;
import static benchmarks.Gauge.MIB;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** What Linux, glibc and NVIDIA's driver say that this process holds. None of it is Gyre's own count. */
@SuppressWarnings("restricted")
final class Gauges {
    private static final Linker LINKER = Linker.nativeLinker();
    private static final Arena SCRATCH = Arena.global();
    private static final Path MAPS = Path.of("/proc/self/maps");
    /** The driver takes device memory in pages of this size. */
    private static final long DEVICE_PAGE = 2 * MIB;

    private Gauges() {}

    /** A CPU device's buffers come from malloc, so these cover its memory too. */
    static List<Gauge> ofHost() {
        Runtime runtime = Runtime.getRuntime();
        return List.of(
                Gauge.bytes("Resident", 8 * MIB, () -> status("VmRSS") * KIB),
                mallocInUse(),
                Gauge.bytes("Java heap", 256 * KIB, () -> runtime.totalMemory() - runtime.freeMemory()),
                Gauge.count("Mappings", 16, () -> (long) Files.readAllLines(MAPS).size()),
                Gauge.count("Threads", 2, () -> status("Threads")),
                Gauge.count("Open files", 2, Gauges::openFiles));
    }

    /** In a container NVML may not list the process, and the card's total includes other programs. */
    static List<Gauge> ofNvidia() throws Exception {
        SymbolLookup nvml = SymbolLookup.libraryLookup("libnvidia-ml.so.1", SCRATCH);
        MemorySegment handle = SCRATCH.allocate(ADDRESS);
        call(function(nvml, "nvmlInit_v2"));
        call(function(nvml, "nvmlDeviceGetHandleByIndex_v2", JAVA_INT, ADDRESS), 0, handle);
        MemorySegment card = handle.get(ADDRESS, 0);
        List<Gauge> gauges = new ArrayList<>();
        for (Gauge own : List.of(allocations(), processOnCard(nvml, card))) {
            if (own.peek() > 0) {
                gauges.add(own);
            } else {
                IO.println("No reading of: " + own.name());
            }
        }
        MethodHandle memoryInfo = function(nvml, "nvmlDeviceGetMemoryInfo", ADDRESS, ADDRESS);
        MemorySegment totalFreeUsed = SCRATCH.allocate(JAVA_LONG, 3);
        OptionalLong allowance = gauges.isEmpty() ? OptionalLong.of(DEVICE_PAGE) : OptionalLong.empty();
        gauges.add(new Gauge("Whole card, KiB", KIB, allowance, () -> {
            call(memoryInfo, card, totalFreeUsed);
            return totalFreeUsed.getAtIndex(JAVA_LONG, 2);
        }));
        return gauges;
    }

    private static long status(String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", ""))).findFirst().orElseThrow();
    }

    private static long openFiles() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("/proc/self/fd"))) {
            return files.count();
        }
    }

    private static Gauge mallocInUse() {
        int fields = 10, mapped = 4, inArenas = 7;
        MethodHandle mallinfo = LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow("mallinfo2"),
                FunctionDescriptor.of(MemoryLayout.structLayout(MemoryLayout.sequenceLayout(fields, JAVA_LONG))));
        return Gauge.bytes("In use from malloc", MIB, () -> {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment info = (MemorySegment) invoke(mallinfo, arena);
                return info.getAtIndex(JAVA_LONG, mapped) + info.getAtIndex(JAVA_LONG, inArenas);
            }
        });
    }

    private static Gauge processOnCard(SymbolLookup nvml, MemorySegment card) {
        int most = 256, recordBytes = 24, usedAt = 8;
        MethodHandle list = function(nvml, "nvmlDeviceGetComputeRunningProcesses_v3", ADDRESS, ADDRESS, ADDRESS);
        MemorySegment count = SCRATCH.allocate(JAVA_INT), records = SCRATCH.allocate(most * recordBytes, 8);
        return Gauge.bytes("This process on the card", DEVICE_PAGE, () -> {
            count.set(JAVA_INT, 0, most);
            int listed = (int) invoke(list, card, count, records) == 0 ? count.get(JAVA_INT, 0) : 0;
            for (long at = 0; at < listed * recordBytes; at += recordBytes) {
                if (records.get(JAVA_INT, at) == ProcessHandle.current().pid()) {
                    return records.get(JAVA_LONG, at + usedAt);
                }
            }
            return 0L;
        });
    }

    /**
     * Device memory has addresses in ranges that the host cannot touch, and CUDA says which of them
     * are allocated. A gap hides the rest of its page, so small buffers count only as they pile up.
     */
    private static Gauge allocations() {
        int memoryType = 2, rangeStart = 11, rangeSize = 12, onDevice = 2, alignment = 512;
        MethodHandle describe = function(SymbolLookup.libraryLookup("libcuda.so.1", SCRATCH),
                "cuPointerGetAttributes", JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG);
        MemorySegment names = SCRATCH.allocateFrom(JAVA_INT, memoryType, rangeStart, rangeSize);
        MemorySegment values = SCRATCH.allocate(JAVA_LONG, 3), slots = SCRATCH.allocate(ADDRESS, 3);
        for (int i = 0; i < 3; i++) {
            slots.setAtIndex(ADDRESS, i, values.asSlice(i * JAVA_LONG.byteSize()));
        }
        return Gauge.bytes("CUDA allocations", DEVICE_PAGE, () -> {
            long total = 0;
            for (String mapping : Files.readAllLines(MAPS).stream().filter(m -> m.contains(" ---")).toList()) {
                String[] bounds = mapping.split("[- ]");
                long end = Long.parseUnsignedLong(bounds[1], 16);
                for (long at = Long.parseUnsignedLong(bounds[0], 16); at < end;) {
                    values.fill((byte) 0);
                    call(describe, 3, names, slots, at);
                    long size = values.get(JAVA_INT, 0) == onDevice ? values.getAtIndex(JAVA_LONG, 2) : 0;
                    total += size;
                    at = size > 0 ? roundUp(values.getAtIndex(JAVA_LONG, 1) + size, alignment)
                                  : roundUp(at + 1, DEVICE_PAGE);
                }
            }
            return total;
        });
    }

    private static long roundUp(long value, long unit) {
        return Math.ceilDiv(value, unit) * unit;
    }

    private static MethodHandle function(SymbolLookup library, String name, MemoryLayout... parameters) {
        return LINKER.downcallHandle(library.findOrThrow(name), FunctionDescriptor.of(JAVA_INT, parameters));
    }

    private static void call(MethodHandle function, Object... arguments) {
        int status = (int) invoke(function, arguments);
        if (status != 0) {
            throw new IllegalStateException("NVIDIA's driver returned " + status);
        }
    }

    private static Object invoke(MethodHandle function, Object... arguments) {
        try {
            return function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
