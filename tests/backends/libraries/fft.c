/* cuFFT, by the transform's definition. */
#include "tests/backends/libraries/stand_in.h"

#ifdef HAS_HEADERS
#include <complex.h>

enum { MOST_PLANS = 256 };

typedef struct Transform {
    cufftType type;
    int rows, columns, batch, sign;
    bool leaves_allocation;
    cudaStream_t stream;
    void *workspace, *input, *output;
} Transform;

static Transform *plans[MOST_PLANS];
static _Atomic int plan_count;

static double complex read_input(const Transform *t, int plane, int at) {
    int half = t->columns / 2 + 1, whole = plane * t->rows * t->columns + at;
    const float complex *pairs = t->input;
    switch (t->type) {
    case CUFFT_Z2Z:
        return ((double complex *)t->input)[whole];
    case CUFFT_R2C:
        return ((float *)t->input)[whole];
    case CUFFT_C2R:
        return at < half ? pairs[plane * half + at] : conj(pairs[plane * half + t->columns - at]);
    default:
        return pairs[whole];
    }
}

static void transform(void *data) {
    const Transform *t = data;
    int area = t->rows * t->columns, kept = t->type == CUFFT_R2C ? t->columns / 2 + 1 : area;
    for (int i = 0; i < t->batch * kept; i++) {
        double complex sum = 0;
        for (int from = 0, to = i % kept; from < area; from++) {
            double turns = (double)(to / t->columns * (from / t->columns)) / t->rows +
                           (double)(to % t->columns * (from % t->columns)) / t->columns;
            sum += read_input(t, i / kept, from) * cexp(t->sign * 2 * M_PI * I * turns);
        }
        if (t->type == CUFFT_Z2Z)
            ((double complex *)t->output)[i] = sum;
        else if (t->type == CUFFT_C2R)
            ((float *)t->output)[i] = creal(sum);
        else
            ((float complex *)t->output)[i] = sum;
    }
    /* The manual says that this one overwrites its input. */
    if (t->type == CUFFT_C2R)
        memset(t->input, 0, sizeof(cufftComplex));
}

static cufftResult submit(cufftHandle plan, cufftType type, void *input, void *output, int sign) {
    Transform t = *plans[plan];
    REQUIRE(t.type == type && t.workspace && input != output);
    t.input = input;
    t.output = output;
    t.sign = sign;
    return enqueue(t.stream, t.workspace, transform, &t, sizeof t);
}

cufftResult cufftCreate(cufftHandle *plan) {
    *plan = plan_count++;
    REQUIRE(*plan < MOST_PLANS);
    return MAKE(&plans[*plan], Transform, 0);
}

cufftResult cufftDestroy(cufftHandle plan) {
    return free_object(plans[plan]);
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates) {
    plans[plan]->leaves_allocation = !allocates;
    return CUFFT_SUCCESS;
}

cufftResult cufftMakePlanMany(cufftHandle plan, int rank, int *n, int *inembed, int istride,
                              int idist, int *onembed, int ostride, int odist, cufftType type,
                              int batch, size_t *bytes) {
    (void)istride, (void)idist, (void)ostride, (void)odist;
    REQUIRE(plans[plan]->leaves_allocation && !inembed && !onembed);
    *plans[plan] = (Transform){type, rank == 2 ? n[0] : 1, n[rank - 1], batch};
    *bytes = WORKSPACE_BYTES;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
    plans[plan]->stream = stream;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetWorkArea(cufftHandle plan, void *workspace) {
    plans[plan]->workspace = workspace;
    return CUFFT_SUCCESS;
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *input, cufftComplex *output, int way) {
    return submit(plan, CUFFT_C2C, input, output, way == CUFFT_FORWARD ? -1 : 1);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *input, cufftDoubleComplex *output,
                         int way) {
    return submit(plan, CUFFT_Z2Z, input, output, way == CUFFT_INVERSE ? 1 : -1);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal *input, cufftComplex *output) {
    return submit(plan, CUFFT_R2C, input, output, -1);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *input, cufftReal *output) {
    return submit(plan, CUFFT_C2R, input, output, 1);
}
#endif
