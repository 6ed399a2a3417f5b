package gyre.spark;

import static support.Check.assertEquals;
import static support.Check.assertTrue;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;

/** A job on two executors, each with a simulated GPU. One of them is killed halfway through a partition. */
public class Cluster {
    private static final int PARTITIONS = 12, ROWS = PARTITIONS * 100;
    private static final Map<String, String> DEVICES =
            Map.of("0", "Simulated GPU", "2", "Simulated GPU with shadow memory");

    record Row(Squares.Square square, String address, int partition, int attempt) implements Serializable {}

    /** The first executor to come this far has delivered one partition, and is in its second. */
    static final class Doomed extends Squares {
        private final Path claim;
        private int rowsSeen;

        Doomed(String claim) {
            this.claim = Path.of(claim);
        }

        @Override
        public void put(int slot, Integer row) {
            if (++rowsSeen == 150) {
                killUnlessClaimed();
            }
            super.put(slot, row);
        }

        private void killUnlessClaimed() {
            String process = Long.toString(ProcessHandle.current().pid());
            try {
                Files.writeString(Files.createFile(claim), process);
                new ProcessBuilder("sh", "-c", "kill -KILL " + process).start().onExit().join();
            } catch (FileAlreadyExistsException anotherWasFirst) {
                return;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static Row describe(Squares.Square square) {
        TaskContext task = TaskContext.get();
        return new Row(square, task.resourcesJMap().get("gpu").addresses()[0], task.partitionId(), task.attemptNumber());
    }

    public static void main(String[] args) throws IOException {
        String claim = args[0];
        List<Row> rows;
        try (var spark = new JavaSparkContext(new SparkConf())) {
            rows = spark.parallelize(IntStream.range(0, ROWS).boxed().toList(), PARTITIONS)
                    .mapPartitions(new OnDevice<>(() -> new Doomed(claim)))
                    .map(Cluster::describe)
                    .collect();
        }
        assertEquals(IntStream.range(0, ROWS).map(i -> i * i).boxed().toList(),
                rows.stream().map(row -> row.square().value()).toList());

        Map<Long, Integer> partitionsByProcess = new HashMap<>();
        for (Row row : rows) {
            assertEquals(DEVICES.get(row.address()), row.square().device());
            assertEquals(1, row.square().plan());
        }
        rows.stream().collect(Collectors.toMap(Row::partition, row -> row.square().process(), (first, _) -> first))
                .values().forEach(process -> partitionsByProcess.merge(process, 1, Integer::sum));
        assertEquals(DEVICES.keySet(), rows.stream().map(Row::address).collect(Collectors.toSet()));
        Integer byVictim = partitionsByProcess.get(Long.valueOf(Files.readString(Path.of(claim))));
        assertEquals(Integer.valueOf(1), byVictim);
        assertTrue(rows.stream().anyMatch(row -> row.attempt() > 0), "the lost partition ran again");
        System.out.println("partitions by process: " + partitionsByProcess);
    }
}
