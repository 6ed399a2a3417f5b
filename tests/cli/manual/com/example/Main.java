package com.example;

import module tornado.api;

/** The program that the manual's commands name. */
final class Main {
    void main() throws TornadoExecutionPlanException {
        float[] sums = new float[2];
        var graph = new TaskGraph("rows")
                .task("sum", Kernels::rowSums, new float[] {1, 2, 3, 4}, sums, 2, 2)
                .transferToHost(DataTransferMode.EVERY_EXECUTION, sums);
        try (var plan = new TornadoExecutionPlan(graph.snapshot())) {
            plan.execute();
        }
        IO.println("sums " + sums[0] + " " + sums[1]);
    }
}
