#include "compiler/frontend/warp.h"

#include "compiler/maths/term.h"

#include <math.h>

enum { LANES_A_ROW = 4 };

bool has_instructions_of(const Target *target, int architecture) {
    return (target->dialect == DIALECT_CUDA || target->dialect == DIALECT_PTX) &&
           !target->runs_ir && target->ptx_architecture >= architecture;
}

Inst *subgroup_lane(Frontend *f) {
    return ir_thread(f->b, OP_LANE, 0);
}

void push_fragment(Frontend *f, const Shape *shape, Inst *const *numbers) {
    Value *fields = NEW_ARRAY(f->arena, Value, shape->field_count);
    for (int i = 0; i < shape->field_count; i++)
        fields[i] = number_value(numbers[i]);
    push(f, new_virtual(f, shape, fields));
}

bool choose_numbers(Frontend *f, Value value, Inst **numbers, int count) {
    bool is_first = true;
    for (int i = 0; i < value.ref_count; i++) {
        const Virtual *object = virtual_of(f, value.refs[i]);
        Inst *is_this = is_alternative(f, value, i);
        if (!object) {
            raise_if(f, is_this, (Site){.kind = FAULT_NULL});
            continue;
        }
        for (int k = 0; k < count; k++)
            numbers[k] = is_first ? object->fields[k].number
                                  : ir_select(f->b, is_this, object->fields[k].number, numbers[k]);
        is_first = false;
    }
    return !is_first;
}

/* Callers keep these next to each other, so that a device with no subgroups makes one exchange. */
static Term from_lane(Inst *value, Term lane) {
    Inst shuffle = {.op = OP_SHUFFLE,
                    .type = value->type,
                    .imm = true,
                    .args = (Inst *[]){value, lane.inst},
                    .arg_count = 2};
    return term_of(lane.b, ir_emit(lane.b, &shuffle));
}

static void emit_with_lanes(Builder *b, const Inst *pattern, Inst **lanes) {
    Inst *vector = ir_emit(b, pattern);
    for (int i = 0; i < pattern->lanes; i++)
        lanes[i] = ir_extract(b, vector, i);
}

static Term element_at(Array *array, Term index) {
    return term_of(index.b, ir_load(index.b, array, index.inst));
}

static Term half_at(Array *tile, Term row, Term column) {
    if (type_size(tile->element) == 2)
        return AND(element_at(tile, ADD(row, column)), 0xffff);
    return AND(USHR(element_at(tile, ADD(row, SHR(column, 1))), MUL(AND(column, 1), 16)), 0xffff);
}

static void load_in_steps(Frontend *f, Array *tile, Inst *row, bool transposes, Inst **words,
                          int count) {
    Term lane = term_of(f->b, subgroup_lane(f));
    Term quad = SHR(lane, 2), pair = MUL(AND(lane, LANES_A_ROW - 1), 2);
    int each = transposes ? 2 : 1;
    Term rows[2 * LEFT_WORDS];
    for (int i = 0; i < each * count; i++)
        rows[i] = ADD(transposes ? pair : quad, 8 * (i / each) + i % each);
    for (int i = 0; i < each * count; i++)
        rows[i] = from_lane(row, rows[i]);
    for (int i = 0; i < each * count; i += each) {
        Term low = half_at(tile, rows[i], transposes ? quad : pair);
        Term high = half_at(tile, rows[i + each - 1], transposes ? quad : ADD(pair, 1));
        words[i / each] = OR(low, SHL(high, 16)).inst;
    }
}

void warp_load(Frontend *f, Array *tile, Inst *row, bool transposes, Inst **words, int count) {
    if (!has_instructions_of(f->c->target, FIRST_WITH_MATRICES)) {
        load_in_steps(f, tile, row, transposes, words, count);
        return;
    }
    emit_with_lanes(f->b,
                    &(Inst){.op = OP_LOAD_MATRIX,
                            .type = TYPE_I32,
                            .lanes = count,
                            .imm = transposes,
                            .array = tile,
                            .args = &row,
                            .arg_count = 1},
                    words);
}

static Term half_value(Term bits) {
    return UNARY(FROM_HALF, UNARY(TO_SHORT, bits));
}

static Term element_of(MatrixFormat format, Term word, int index) {
    Term bits = SHR(word, (int64_t)index * matrix_info[format].element_bits);
    if (format == MATRIX_E4M3) {
        /* In a half's fields, its exponent is too small by 8. */
        Term size = AND(bits, 0x7f);
        Term value = MUL(half_value(OR(SHL(AND(bits, 0x80), 8), SHL(size, 7))), 0x1p8);
        return PICK(EQ(size, 0x7f), NAN, value);
    }
    return format == MATRIX_F16    ? half_value(bits)
           : format == MATRIX_E5M2 ? half_value(SHL(bits, 8))
           : format == MATRIX_BF16 ? from_bits(SHL(bits, 16))
                                   : UNARY(TO_BYTE, bits);
}

static Inst *add_dot_product(MatrixFormat format, Inst *sum, Term left, Term right) {
    const MatrixInfo *info = &matrix_info[format];
    for (int i = 0; i < 32 / info->element_bits; i++) {
        Term product = MUL(element_of(format, left, i), element_of(format, right, i));
        sum = ir_emit(left.b, &(Inst){.op = OP_ADD,
                                      .type = info->sum,
                                      .imm = (Bits)info->kept_bits,
                                      .args = (Inst *[]){sum, product.inst},
                                      .arg_count = 2});
    }
    return sum;
}

/* Four lanes hold a row between them, and four a column. Each round takes one lane's share. */
static void multiply_in_steps(Frontend *f, MatrixFormat format, Inst **operands) {
    Builder *b = f->b;
    Inst **sums = operands + LEFT_WORDS + RIGHT_WORDS;
    Term lane = term_of(b, subgroup_lane(f));
    Inst *loop =
        ir_begin_for(b, ir_int(b, 0), ir_int(b, LANES_A_ROW), ir_int(b, 1), sums, SUM_COUNT);
    loop->unroll = 1;
    Term turn = term_of(b, ir_param(loop, 0));
    Term with_rows = ADD(AND(lane, -LANES_A_ROW), turn);
    Term with_first = ADD(MUL(AND(lane, LANES_A_ROW - 1), 2L * LANES_A_ROW), turn);
    Term with_columns[] = {with_first, ADD(with_first, LANES_A_ROW)};
    Term left[LEFT_WORDS], right[2][RIGHT_WORDS];
    for (int i = 0; i < LEFT_WORDS; i++)
        left[i] = from_lane(operands[i], with_rows);
    for (int i = 0; i < 2 * RIGHT_WORDS; i++)
        right[i / 2][i % 2] = from_lane(operands[LEFT_WORDS + i % 2], with_columns[i / 2]);
    for (int i = 0; i < SUM_COUNT; i++) {
        sums[i] = ir_param(loop, i + 1);
        for (int word = 0; word < RIGHT_WORDS; word++)
            sums[i] = add_dot_product(format, sums[i], left[2 * word + i / 2], right[i % 2][word]);
    }
    ir_jump(b, loop, sums, SUM_COUNT);
    ir_end(b, loop);
    for (int i = 0; i < SUM_COUNT; i++)
        sums[i] = ir_result(loop, i);
}

void warp_multiply(Frontend *f, MatrixFormat format, Inst **operands) {
    const MatrixInfo *info = &matrix_info[format];
    if (!has_instructions_of(f->c->target, info->first_architecture)) {
        multiply_in_steps(f, format, operands);
        return;
    }
    f->c->multiplies_fp8 |= info->first_architecture == FIRST_WITH_FP8;
    emit_with_lanes(f->b,
                    &(Inst){.op = OP_MMA,
                            .type = info->sum,
                            .lanes = SUM_COUNT,
                            .imm = format,
                            .args = operands,
                            .arg_count = MMA_OPERANDS},
                    operands + LEFT_WORDS + RIGHT_WORDS);
}

/* The simulated GPU makes each copy at once, but knows which of them nobody has waited for. */
static bool watches_copies(const Target *target) {
    return target->runs_ir && !target->is_cpu;
}

static void copy_at_once(Frontend *f, Array *tile, Inst *to, Array *source, Inst *const *from) {
    int bits = 8 * type_size(source->element);
    Term word = term_of(f->b, ir_int(f->b, 0));
    for (int shift = 0; shift < 32; shift += bits) {
        Term element = element_at(source, term_of(f->b, from[shift / bits]));
        word = OR(word, SHL(AND(element, (1 << bits) - 1), shift));
    }
    ir_emit(f->b, &(Inst){.op = OP_STORE,
                          .imm = watches_copies(f->c->target),
                          .array = tile,
                          .args = (Inst *[]){to, word.inst},
                          .arg_count = 2});
}

void start_copy(Frontend *f, Array *tile, Inst *to, Array *source, Inst *const *from) {
    Builder *b = f->b;
    Inst *branch = NULL;
    if (has_instructions_of(f->c->target, FIRST_WITH_MATRICES) && tile->space == SPACE_LOCAL &&
        source->space == SPACE_GLOBAL && !source->is_misaligned && !f->lessons->copies_at_once) {
        /* The instruction takes only a whole word of memory. */
        Term spare = AND(term_of(b, from[0]), 4 / type_size(source->element) - 1);
        branch = ir_begin_if(b, EQ(spare, 0).inst);
        Inst *address = ir_emit(b, &(Inst){.op = OP_ADDRESS,
                                           .type = TYPE_I64,
                                           .array = source,
                                           .args = (Inst **)from,
                                           .arg_count = 1});
        ir_access(b, OP_COPY, tile, (Inst *[]){to, address}, 2);
        ir_begin_else(b, branch);
    }
    copy_at_once(f, tile, to, source, from);
    if (branch)
        ir_end(b, branch);
}

void order_copies(Frontend *f, Op op, Bits imm) {
    if (has_instructions_of(f->c->target, FIRST_WITH_MATRICES) || watches_copies(f->c->target))
        ir_emit(f->b, &(Inst){.op = op, .imm = imm});
}
