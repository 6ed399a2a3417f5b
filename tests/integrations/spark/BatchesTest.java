package gyre.spark;

import static support.Check.assertContains;
import static support.Check.assertEquals;
import static support.Check.assertThrows;
import static support.Check.assertTrue;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** The adapter in one JVM, with no Spark context. */
class BatchesTest {
    private static Iterator<Integer> rows(int count) {
        return IntStream.range(0, count).iterator();
    }

    private static List<Integer> values(Iterator<Squares.Square> squares) {
        List<Integer> values = new ArrayList<>();
        squares.forEachRemaining(square -> values.add(square.value()));
        return values;
    }

    static void testPartitionsOfAnySizeShareOnePlan() {
        var function = new OnDevice<>(Squares::new);
        int before = Squares.MADE.get();
        assertEquals(List.of(), values(function.call(rows(0))));
        assertEquals(before, Squares.MADE.get());
        for (int count : new int[] {3 * Squares.CAPACITY + 1, 1, Squares.CAPACITY}) {
            assertEquals(IntStream.range(0, count).map(i -> i * i).boxed().toList(), values(function.call(rows(count))));
        }
        assertEquals(before + 1, Squares.MADE.get());
    }

    static void testReadsOnlyTheRowsThatItNeeds() {
        var function = new OnDevice<>(Squares::new);
        Iterator<Integer> rows = rows(Integer.MAX_VALUE);
        int plan = function.call(rows).next().plan();
        assertEquals(Squares.CAPACITY, (int) rows.next());
        assertEquals(plan, function.call(rows(1)).next().plan());
    }

    static void testAFunctionCanFeedItself() {
        var function = new OnDevice<>(Squares::new);
        Iterator<Squares.Square> inner = function.call(rows(40));
        Iterator<Integer> squares = IntStream.range(0, 40).map(_ -> inner.next().value()).iterator();
        assertEquals(IntStream.range(0, 40).map(i -> i * i * i * i).boxed().toList(), values(function.call(squares)));
    }

    static void testAPlanThatFailedIsNotUsedAgain() {
        var function = new OnDevice<>(Squares::new);
        int plan = function.call(rows(1)).next().plan();
        assertContains(assertThrows(IllegalArgumentException.class, () -> function.call(List.of(-1).iterator()).next())
                .getMessage(), "negative");
        assertTrue(function.call(rows(1)).next().plan() != plan, "a new plan is made");
    }

    static void testWaitingClosesEveryPlan() throws InterruptedException {
        new OnDevice<>(Squares::new).call(rows(1)).next();
        for (int tries = 0; tries < 600 && Squares.CLOSED.get() < Squares.MADE.get(); tries++) {
            Thread.sleep(100);
        }
        assertEquals(Squares.MADE.get(), Squares.CLOSED.get());
    }

    static void testRefusesAnAddressThatIsNoGpu() {
        for (String address : List.of("1", "4", "-1", "GPU-5f3a", "")) {
            assertContains(assertThrows(IllegalStateException.class, () -> AssignedGpu.find(address)).getMessage(),
                    "Spark assigned the GPU \"" + address + "\"");
        }
    }
}
