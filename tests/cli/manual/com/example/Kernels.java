package com.example;

import uk.ac.manchester.tornado.api.annotations.Parallel;

/** The kernel that the manual's commands name. */
public final class Kernels {
    private Kernels() {}

    public static void rowSums(float[] table, float[] sums, int rows, int cols) {
        for (@Parallel int i = 0; i < rows; i++) {
            float sum = 0;
            for (int j = 0; j < cols; j++) {
                sum += table[i * cols + j];
            }
            sums[i] = sum;
        }
    }
}
