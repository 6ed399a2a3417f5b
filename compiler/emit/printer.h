/* What the parts of the emitter share. */
#pragma once

#include "compiler/emit/emit.h"

/* In a template, $0 to $2 are operands and @0 to @2 the same without parentheses. $T is the first
 * operand's type, $U its unsigned form, $R the result's type, $N and $C their short names, @a the
 * accessed element, $S its address space, $D a helper's qualifiers, $f the suffix of a float
 * function, $M the count of a shift and $A Java's sum of the variables `before` and `x`.
 * On vectors the types are vectors, and there are more: $B a
 * mask's type, $W the integers as wide as $T, $E one lane of $T, $L the number of lanes and $X the
 * prefix of the result's limits. */
typedef struct Spelling {
    Op op;
    bool needs_ptx;
    const char *types; /* First operands that it is for, among "bifld"; NULL for all. */
    const char *text;
    const char *helper; /* A template of a definition that `text` needs, or NULL. */
} Spelling;

typedef struct Dialect {
    const char *preamble, *exact_preamble;
    const char *kernel; /* Takes the group's size along each axis. */
    const char *types[TYPE_COUNT], *unsigned_types[TYPE_COUNT];
    const char *vector_types[TYPE_COUNT]; /* Without the number of lanes. */
    const char *spaces[SPACE_PRIVATE + 1], *local_declaration;
    const char *restrict_word, *long_suffix, *float_suffix, *function;
    const char *local_ids[3], *group_ids[3];
    const char *barriers[2]; /* For local memory, and for global too. */
    const char *float_bits, *double_bits;
    const char *pack[2]; /* Around the type of a vector that is put together. */
    const char *long_conversion;
    /* Parameters are bound to numbered slots, and thread ids are parameters too. */
    bool has_slots;
    bool lacks_goto;
    const Spelling *spellings;         /* Ends with a NULL text. Tried before the common ones. */
    const Spelling *relaxed_spellings; /* Preferred in relaxed math. May be NULL. */
} Dialect;

extern const Dialect dialects[DIALECT_COUNT];
const Spelling *find_spelling(const Target *target, Op op, Type operand, int lanes);
/* In one table; NULL if it has none. */
const Spelling *find_spelling_in(const Spelling *table, Op op, Type operand, bool with_ptx);

typedef struct Names Names;

typedef struct Printer {
    Listing *listing;
    const Dialect *dialect;
    Arena *arena;
    Text *out;
    Names *taken;
    const char *
        *names; /* By id: a variable or a label. NULL for a value that is written in line. */
    LIST(const Array *) arrays;
    LIST(const char *) array_names;
    const int *uses;
    bool *is_inline;
    bool *is_labelled; /* By id: a construct that some jump reaches by no plain route. */
    int depth;
    const Method *method; /* Of the last line comment. */
    int line;
} Printer;

/* names.c */
Names *new_names(Arena *arena);
/* An unused identifier, as close to the Java name as the dialects allow. */
const char *fresh_name(Printer *p, const char *java_name, const char *otherwise);
void put_comment_text(Text *out, const char *text);

/* expressions.c */
const char *type_text(Printer *p, Type type, int lanes);
const char *array_name(const Printer *p, const Array *array);
/* A value's variable, or its expression. */
void put_value(Printer *p, Inst *value, bool needs_parentheses);
/* What an instruction computes or does. */
/* On a GPU, a vector access to bytes or shorts keeps them narrow. It stores a PACK. */
bool is_narrow_vector(const Printer *p, const Inst *inst);
void put_expression(Printer *p, const Inst *inst);
void put_template(Printer *p, const Inst *inst, const char *text);
/* Each operand, and a closing parenthesis. */
void put_arguments(Printer *p, const Inst *inst, const char *first_separator);
/* Adds what a template gives to the listing's helpers, once. */
void define_helper(Printer *p, const Inst *inst, const char *definition);
/* The type that chooses an instruction's spelling. */
Type operand_type(const Inst *inst);

/* exact_floats.c */
/* Whether the device's own operation might not give Java's result. */
bool is_mended(const Printer *p, const Inst *inst);
/* The template for `op` on the instruction's type, with its helpers defined; or NULL. */
const char *define_mended(Printer *p, const Inst *inst, Op op);

/* matrices.c: false, with nothing written, for any other op. */
bool put_matrix_expression(Printer *p, const Inst *inst);

/* signatures.c: from the kernel's qualifiers up to its first statement. */
void put_signature(Printer *p, const Kernel *kernel, const Function *function);

/* jumps.c: how C leaves the IR's constructs. */
typedef enum { BY_FALLING, BY_CONTINUE, BY_BREAK, BY_LABEL } Route;
/* Fills in `is_labelled`, which `route_of` reads. */
void find_labels(Printer *p, const Block *block);
Route route_of(const Printer *p, const Inst *jump);
/* Around the region of a labelled construct, or the whole of a labelled IF. */
void put_label_start(Printer *p, const Inst *construct);
void put_label_end(Printer *p, const Inst *construct);
void put_jump_to_label(Printer *p, const Inst *jump);
/* After a construct's C loop: takes further the jumps that have only broken out of it. */
void relay_jumps(Printer *p, const Inst *construct);

/* statements.c */
PRINTF_LIKE(2, 3) void put_line(Printer *p, const char *format, ...);

/* vectors.c: arithmetic on vectors, which only CPUs get. */
/* A PACK of constants, or of one value in every lane. */
bool is_simple_pack(const Inst *inst);
/* False, with nothing written, where a vector is written as a scalar is. */
bool put_vector_expression(Printer *p, const Inst *inst);
