// Two discs of stars fall past each other and throw out tails. Writes bodies.png.
// Run it with: tornado examples/NBody.java
import module java.desktop;
import module tornado.api;

static final int STARS_A_DISC = 1500;
static final int BODIES = 2 * STARS_A_DISC;
static final int STEPS = 300;
static final int SIZE = 800;
static final float TICK = 0.02f;
static final float SOFTENING = 0.01f;

final FloatArray masses = new FloatArray(BODIES);
final VectorFloat2 places = new VectorFloat2(BODIES);
final VectorFloat2 speeds = new VectorFloat2(BODIES);

// Moving a body here would race with the threads that read its place, so that is a second task.
void attract() {
    for (@Parallel int i = 0; i < BODIES; i++) {
        var pull = new Float2(0, 0);
        for (int j = 0; j < BODIES; j++) {
            var gap = Float2.sub(places.get(j), places.get(i));
            float squared = Float2.dot(gap, gap) + SOFTENING;
            pull = Float2.add(pull, Float2.mult(gap, masses.get(j) / (squared * TornadoMath.sqrt(squared))));
        }
        speeds.set(i, Float2.add(speeds.get(i), Float2.mult(pull, TICK)));
    }
}

void move() {
    for (@Parallel int i = 0; i < BODIES; i++) {
        places.set(i, Float2.add(places.get(i), Float2.mult(speeds.get(i), TICK)));
    }
}

/** A heavy centre, and light stars on circular orbits around it. */
void addDisc(int first, Float2 centre, Float2 drift) {
    var random = new Random(first);
    for (int i = first; i < first + STARS_A_DISC; i++) {
        float radius = i == first ? 0 : random.nextFloat(0.2f, 0.9f);
        double angle = random.nextDouble(Math.TAU);
        var outwards = new Float2((float) Math.cos(angle), (float) Math.sin(angle));
        float speed = radius / (float) Math.pow(radius * radius + SOFTENING, 0.75);
        masses.set(i, i == first ? 1 : 0.00002f);
        places.set(i, Float2.add(centre, Float2.mult(outwards, radius)));
        speeds.set(i, Float2.add(drift, new Float2(-outwards.getY() * speed, outwards.getX() * speed)));
    }
}

void main() throws IOException, TornadoExecutionPlanException {
    addDisc(0, new Float2(-1.6f, -1.1f), new Float2(0.42f, 0));
    addDisc(STARS_A_DISC, new Float2(1.6f, 1.1f), new Float2(-0.42f, 0));
    var graph = new TaskGraph("sky")
            .transferToDevice(DataTransferMode.FIRST_EXECUTION, masses, places, speeds)
            .task("attract", this::attract)
            .task("move", this::move)
            .transferToHost(DataTransferMode.EVERY_EXECUTION, places);
    try (var plan = new TornadoExecutionPlan(graph.snapshot())) {
        for (int step = 0; step < STEPS; step++) {
            plan.execute();
        }
    }

    var image = new BufferedImage(SIZE, SIZE, BufferedImage.TYPE_INT_RGB);
    var canvas = image.createGraphics();
    for (int i = 0; i < BODIES; i++) {
        var pixel = Float2.add(Float2.mult(places.get(i), SIZE / 9f), SIZE / 2f);
        canvas.setColor(i < STARS_A_DISC ? new Color(0xa0ffc070, true) : new Color(0xa080c0ff, true));
        canvas.fillRect((int) pixel.getX(), (int) pixel.getY(), 2, 2);
    }
    ImageIO.write(image, "png", new File("bodies.png"));
    float apart = Float2.length(Float2.sub(places.get(0), places.get(STARS_A_DISC)));
    IO.println("The centres are %d pixels apart. Wrote bodies.png".formatted(Math.round(apart * SIZE / 9)));
}
