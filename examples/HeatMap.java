// Heat flows from two pipes through a plate with an insulating wall. Writes heat.png.
// Run it with: tornado examples/HeatMap.java
import module java.desktop;
import module tornado.api;

static final int SIZE = 320;
static final int STEPS = 12_000;

static boolean isPipe(int row, int column) {
    return Math.hypot(row - 110, column - 100) < 14 || Math.hypot(row - 240, column - 230) < 9;
}

/** Each cell moves towards its neighbours, as far as the poorer conductor of each pair allows. */
void flow(Matrix2DFloat conductivity, Matrix2DFloat source, Matrix2DFloat before, Matrix2DFloat after) {
    for (@Parallel int row = 1; row < SIZE - 1; row++) {
        for (@Parallel int column = 1; column < SIZE - 1; column++) {
            float own = before.get(row, column);
            float gain = 0;
            for (int side = -1; side <= 1; side += 2) {
                gain += Math.min(conductivity.get(row, column), conductivity.get(row + side, column))
                        * (before.get(row + side, column) - own);
                gain += Math.min(conductivity.get(row, column), conductivity.get(row, column + side))
                        * (before.get(row, column + side) - own);
            }
            after.set(row, column, Math.max(own + gain, source.get(row, column)));
        }
    }
}

void main() throws IOException, TornadoExecutionPlanException {
    var conductivity = new Matrix2DFloat(SIZE, SIZE);
    var source = new Matrix2DFloat(SIZE, SIZE);
    var heat = new Matrix2DFloat(SIZE, SIZE);
    var between = new Matrix2DFloat(SIZE, SIZE);
    for (int row = 0; row < SIZE; row++) {
        for (int column = 0; column < SIZE; column++) {
            boolean isWall = Math.abs(column - 150) < 4 && Math.abs(row - 110) > 12 && row < 220;
            conductivity.set(row, column, isWall ? 0 : 0.24f);
            source.set(row, column, isPipe(row, column) ? 1 : 0);
        }
    }

    // The plate stays on the device until the last step.
    var graph = new TaskGraph("plate")
            .transferToDevice(DataTransferMode.FIRST_EXECUTION, conductivity, source, heat, between)
            .task("there", this::flow, conductivity, source, heat, between)
            .task("back", this::flow, conductivity, source, between, heat)
            .transferToHost(DataTransferMode.UNDER_DEMAND, heat);
    try (var plan = new TornadoExecutionPlan(graph.snapshot())) {
        for (int step = 2; step < STEPS; step += 2) {
            plan.execute();
        }
        plan.execute().transferToHost(heat);
    }

    var image = new BufferedImage(SIZE, SIZE, BufferedImage.TYPE_INT_RGB);
    for (int row = 0; row < SIZE; row++) {
        for (int column = 0; column < SIZE; column++) {
            float warmth = (float) Math.sqrt(heat.get(row, column));
            image.setRGB(column, row, Color.HSBtoRGB(0.7f * (1 - warmth), 0.9f, Math.min(1, 2 * warmth)));
        }
    }
    ImageIO.write(image, "png", new File("heat.png"));
    IO.println("Through the gap in the wall it is %d%% as warm as in a pipe. Wrote heat.png"
            .formatted(Math.round(100 * heat.get(110, 165))));
}
