/* A call of one of NVIDIA's libraries: what its arguments mean, and what it reads and writes. This
 * much needs neither a device nor the library. */
#pragma once

#include "base/diag.h"
#include "compiler/ir/type.h"

typedef struct LibraryArg {
    const char *type; /* The simple name of its class: Integer, FloatArray. */
    Bits bits;        /* Of a boxed number. */
    int64_t length;   /* Of an array. */
} LibraryArg;

/* CuBlasOptions. */
typedef struct LibraryTuning {
    int math_mode;
    int64_t workspace_bytes;
} LibraryTuning;

/* An array that a call uses. A role that it has no use for has no name. */
typedef struct LibraryOperand {
    const char *name;
    int arg;
    size_t bytes;      /* From the array's start to the last element that is used. */
    bool is_destroyed; /* An input that the library uses as scratch memory. */
    bool is_index;     /* An input whose values are positions in another. */
} LibraryOperand;

/* The inputs come first, in the order that each shape gives. */
enum { OPERAND_OUTPUT = 4, OPERAND_COUNT };

/* The numbers of cudaDataType. */
typedef enum { DATA_F32 = 0, DATA_F16 = 2, DATA_BF16 = 14, DATA_E4M3 = 28 } DataType;

typedef enum {
    ACTIVATION_NONE,
    ACTIVATION_RELU,
    ACTIVATION_GELU_BY_TANH,
    ACTIVATION_GELU,
    ACTIVATION_SILU,
    ACTIVATION_SIGMOID,
    ACTIVATION_TANH,
    ACTIVATION_HARD_SWISH,
} Activation;

/* Column-major, as it is stored. A vector is one row. */
typedef struct Matrix {
    int operation; /* cublasOperation_t */
    int rows, columns, leading;
    int64_t stride;
} Matrix;

/* c = activation(alpha op(a) op(b) + beta c + bias). Inputs: a, b, bias. */
typedef struct Product {
    Matrix a, b, c;
    int depth, batch;
    float alpha, beta;
    DataType input, output;
    Activation activation;
} Product;

typedef enum {
    FFT_COMPLEX,
    FFT_DOUBLE_COMPLEX,
    FFT_FROM_REAL,
    FFT_TO_REAL,
} TransformKind;

typedef struct Transform {
    TransformKind kind;
    bool is_inverse;
    int rank, sizes[2], batch;
} Transform;

/* Inputs: row offsets, column indices, values, and the dense matrix of `width` columns. */
typedef struct SparseProduct {
    int rows, columns, entries, width;
    bool is_by_vector;
} SparseProduct;

typedef enum { LAYER_ACTIVATION, LAYER_SOFTMAX, LAYER_POOLING, LAYER_CONVOLUTION } LayerKind;

/* Sizes are NCHW. Inputs: the images, the filters. */
typedef struct Layer {
    LayerKind kind;
    Activation activation;
    int input[4], filter[4], output[4], pad, stride;
} Layer;

/* Inputs: queries, keys, values. */
typedef struct Attention {
    int batch, heads, queries, keys, depth;
    float scale;
    bool is_causal;
} Attention;

typedef struct Engine Engine;

typedef struct LibraryCall {
    const char *name;
    const char *key; /* Equal for calls that differ only in their arrays. */
    const Engine *engine;
    LibraryOperand operands[OPERAND_COUNT];
    bool reads_output;
    bool fills_output; /* It writes every element of the array. */
    LibraryTuning tuning;
    union {
        Product product;
        Transform transform;
        SparseProduct sparse;
        Layer layer;
        Attention attention;
    };
} LibraryCall;

typedef struct LibraryFunction LibraryFunction;

/* By the names in a LibraryTaskDescriptor. NULL if there is none. */
const LibraryFunction *library_function(const char *library, const char *name);
/* Fails on arguments that the function does not take, or that do not fit their arrays. Its text is
 * in the arena of `diags`. */
MUST_USE bool library_describe(const LibraryFunction *function, const LibraryArg *args, int count,
                               LibraryTuning tuning, LibraryCall *call, Diags *diags);
