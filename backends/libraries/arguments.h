/* Reading a call's arguments in order. After the first mistake, reads give harmless values. */
#pragma once

#include "backends/libraries/call.h"

typedef struct Arguments {
    const LibraryArg *args;
    int count, next;
    LibraryCall *call;
    Text key, sizes; /* Every number so far; the integers, with their names. */
    Diags *diags;
    bool is_wrong;
} Arguments;

typedef struct ArrayType {
    const char *name;
    int element_bytes;
} ArrayType;

/* Reports the first mistake only. */
PRINTF_LIKE(3, 4) void require(Arguments *in, bool holds, const char *format, ...);
int read_int(Arguments *in, const char *name, int least);
int64_t read_stride(Arguments *in, const char *name);
float read_float(Arguments *in, const char *name);
bool read_flag(Arguments *in, const char *name);
void read_array(Arguments *in, int role, const char *name, const ArrayType *type);

/* Says that the call reaches so many elements into the role's array. */
void use_elements(Arguments *in, int role, const ArrayType *type, int64_t count);
/* Says that it writes so many different elements of the output. */
void write_elements(Arguments *in, int64_t count);
/* The product of sizes that are not negative, or a number that no array's length comes near. */
int64_t volume(const int *sizes, int count);
