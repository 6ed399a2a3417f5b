// Draws a Julia set, with a record for complex numbers. Writes fractal.png.
// Run it with: tornado examples/Fractal.java
import module java.desktop;
import module tornado.api;

static final int WIDTH = 1200;
static final int HEIGHT = 800;
static final int MOST_STEPS = 400;

record Complex(float re, float im) {
    Complex squaredPlus(Complex other) {
        return new Complex(re * re - im * im + other.re, 2 * re * im + other.im);
    }

    boolean hasEscaped() {
        return re * re + im * im > 4;
    }
}

void countSteps(Complex constant, int[] steps) {
    for (@Parallel int row = 0; row < HEIGHT; row++) {
        for (@Parallel int column = 0; column < WIDTH; column++) {
            var z = new Complex(3.2f * column / WIDTH - 1.6f, 3.2f * (row - HEIGHT / 2) / WIDTH);
            int step = 0;
            for (; step < MOST_STEPS && !z.hasEscaped(); step++) {
                z = z.squaredPlus(constant);
            }
            steps[row * WIDTH + column] = step;
        }
    }
}

int colour(int steps) {
    float depth = (float) Math.sqrt((double) steps / MOST_STEPS);
    return Color.HSBtoRGB(0.65f - 0.55f * depth, 1 - 0.7f * depth, Math.min(1, 1.6f * depth));
}

void main() throws IOException, TornadoExecutionPlanException {
    int[] steps = new int[WIDTH * HEIGHT];
    var graph = new TaskGraph("julia")
            .task("count", this::countSteps, new Complex(-0.8f, 0.156f), steps)
            .transferToHost(DataTransferMode.EVERY_EXECUTION, steps);
    try (var plan = new TornadoExecutionPlan(graph.snapshot())) {
        plan.execute();
    }

    var image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
    image.setRGB(0, 0, WIDTH, HEIGHT, Arrays.stream(steps).map(this::colour).toArray(), 0, WIDTH);
    ImageIO.write(image, "png", new File("fractal.png"));
    IO.println("%d steps in all. Wrote fractal.png".formatted(Arrays.stream(steps).sum()));
}
