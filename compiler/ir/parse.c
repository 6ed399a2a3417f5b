/* Reads the text form back. Sites, positions and names are not part of it. */
#include "compiler/ir/builder.h"

#include <stdlib.h>

enum { MAX_NUMBER = 1 << 20, MAX_NESTING = 200 };

typedef struct Parser {
    Function *function;
    const char *at, *problem, *problem_at;
    InstList values; /* By number. */
    LIST(Array *) arrays;
    int depth;
} Parser;

static bool fail(Parser *p, const char *problem) {
    p->problem_at = p->problem ? p->problem_at : p->at;
    p->problem = p->problem ? p->problem : problem;
    return false;
}

static void skip_blanks(Parser *p, const char *blanks) {
    for (p->at += strspn(p->at, blanks); *p->at == ';'; p->at += strspn(p->at, blanks))
        p->at += strcspn(p->at, "\n");
}

static bool accept(Parser *p, const char *token) {
    skip_blanks(p, " \r");
    bool is_there = !p->problem && starts_with(p->at, token);
    p->at += is_there ? strlen(token) : 0;
    return is_there;
}

static bool accept_word(Parser *p, const char *word) {
    skip_blanks(p, " \r");
    size_t length = strspn(p->at, "abcdefghijklmnopqrstuvwxyz_0123456789");
    return length == strlen(word) && accept(p, word);
}

static bool expect(Parser *p, const char *token) {
    return accept(p, token) || fail(p, arena_printf(p->function->arena, "expected `%s`", token));
}

static int64_t read_integer(Parser *p) {
    char *end;
    int64_t value = strtoll(p->at, &end, 10);
    if (end == p->at)
        fail(p, "expected a number");
    p->at = end;
    return value;
}

static int read_number(Parser *p) {
    int64_t number = read_integer(p);
    return number >= 0 && number < MAX_NUMBER ? (int)number : fail(p, "a number is out of range");
}

static Type read_type(Parser *p) {
    for (Type type = TYPE_VOID; type < TYPE_COUNT; type++)
        if (accept(p, type_name(type)))
            return type;
    fail(p, "expected a type");
    return TYPE_VOID;
}

static Inst **numbered(Parser *p) {
    int number = read_number(p);
    while (p->values.count <= number)
        PUSH(p->function->arena, p->values, NULL);
    return &p->values.items[number];
}

static Inst *new_value(const Parser *p, Op op) {
    return ir_new_inst(p->function, op, TYPE_VOID, NULL, 0);
}

static Inst *read_value(Parser *p) {
    Inst *value = accept(p, "%") ? *numbered(p) : new_value(p, OP_CONST);
    if (!value) {
        fail(p, "a value is used before it is defined");
        return new_value(p, OP_CONST);
    }
    if (value->op != OP_CONST)
        return value;
    const char *digits = p->at;
    p->at += strcspn(p->at, ":, \r\n");
    value->type = accept(p, ":") ? read_type(p) : TYPE_I32;
    double real = strtod(digits, NULL);
    value->imm = value->type == TYPE_F32   ? f32_bits((float)real)
                 : value->type == TYPE_F64 ? f64_bits(real)
                                           : (Bits)strtoll(digits, NULL, 10);
    return value;
}

static InstList read_definitions(Parser *p, Op op) {
    InstList values = {0};
    while (accept(p, "%")) {
        Inst *value = *numbered(p) = new_value(p, op);
        expect(p, ":");
        value->type = read_type(p);
        value->lanes = accept(p, "x") ? read_number(p) : 1;
        value->imm = (Bits)values.count;
        PUSH(p->function->arena, values, value);
        accept(p, ",");
    }
    return values;
}

static Array **numbered_array(Parser *p) {
    int id = read_number(p);
    while (p->arrays.count <= id)
        PUSH(p->function->arena, p->arrays, NULL);
    return &p->arrays.items[id];
}

static void read_array(Parser *p) {
    expect(p, "@");
    Array **slot = numbered_array(p), *array = *slot = NEW(p->function->arena, Array);
    array->id = (int)(slot - p->arrays.items);
    array->space = accept_word(p, "local")     ? SPACE_LOCAL
                   : accept_word(p, "private") ? SPACE_PRIVATE
                                               : SPACE_GLOBAL;
    accept_word(p, "global");
    array->element = read_type(p);
    array->length = read_integer(p);
    array->input = -1;
    PUSH(p->function->arena, p->function->arrays, array);
}

static bool starts_value(Parser *p) {
    skip_blanks(p, " \r");
    return !p->problem && *p->at &&
           (strchr("%-0123456789", *p->at) || starts_with(p->at, "inf") ||
            starts_with(p->at, "nan"));
}

static void read_arguments(Parser *p, Inst *inst) {
    InstList args = {0};
    for (int operands = -1;;) {
        operands = accept_word(p, "at") ? args.count : operands;
        if (!starts_value(p))
            break;
        PUSH(p->function->arena, args, read_value(p));
        inst->iteration_count += operands >= 0;
        accept(p, ",");
    }
    inst->args = args.items;
    inst->arg_count = args.count;
}

static void read_block(Parser *p, Block *block);

static void read_construct(Parser *p, Inst *inst) {
    Construct *construct = inst->construct;
    for (int axis = 0; axis < 3 && accept(p, axis == 0 ? "size" : ","); axis++)
        construct->group_size[axis] = read_number(p);
    if (accept(p, "(")) {
        construct->params = read_definitions(p, OP_ARG);
        expect(p, ")");
    }
    for (int i = 0; i < construct->params.count + construct->results.count; i++)
        (i < construct->params.count ? construct->params.items[i]
                                     : construct->results.items[i - construct->params.count])
            ->target = inst;
    for (int r = 0; r < ir_region_count(inst); r++) {
        construct->regions[r] = NEW(p->function->arena, Block);
        construct->regions[r]->owner = inst;
        if (r == 0 || expect(p, "else"))
            read_block(p, construct->regions[r]);
    }
}

static void read_inst(Parser *p, Block *block) {
    InstList defined = read_definitions(p, OP_RESULT);
    Op op = OP_PARAM;
    if (defined.count > 0)
        expect(p, "=");
    while (op < OP_COUNT && !accept_word(p, op_info[op].name))
        op++;
    if (op == OP_COUNT) {
        fail(p, "expected an op");
        return;
    }
    Inst *inst =
        defined.count == 1 && !op_is(op, OP_CONSTRUCT) ? defined.items[0] : new_value(p, op);
    inst->op = op;
    inst->is_parallel = accept(p, ".parallel");
    inst->is_descending = accept(p, ".down");
    inst->is_aligned = accept(p, ".aligned");
    if (op_is(op, OP_CONSTRUCT) && expect(p, "^")) {
        inst->construct = NEW(p->function->arena, Construct);
        inst->construct->results = defined;
        *numbered(p) = inst;
    } else if (op == OP_JUMP && expect(p, "^")) {
        Inst *target = *numbered(p);
        if (target && target->construct)
            ir_retarget(p->function->arena, inst, target);
        else
            fail(p, "a jump names no construct");
    }
    if (accept(p, "@") && !(inst->array = *numbered_array(p)))
        fail(p, "an array is not declared");
    inst->imm = accept(p, "#") ? (Bits)read_integer(p) : 0;
    read_arguments(p, inst);
    if (op == OP_STORE && inst->arg_count == 2)
        inst->lanes = inst->args[1]->lanes;
    if (inst->array && ir_writes(inst))
        inst->array->is_written = true;
    if (op == OP_PARAM)
        PUSH(p->function->arena, p->function->params, inst);
    else
        ir_insert(block, NULL, inst);
    if (inst->construct)
        read_construct(p, inst);
}

static void read_block(Parser *p, Block *block) {
    if (++p->depth > MAX_NESTING)
        fail(p, "blocks nest too deep");
    expect(p, "{");
    for (skip_blanks(p, " \r\n"); !p->problem && !accept(p, "}"); skip_blanks(p, " \r\n")) {
        if (accept_word(p, "array"))
            read_array(p);
        else
            read_inst(p, block);
    }
    p->depth--;
}

Function *ir_parse(Arena *arena, const char *text, Diags *diags) {
    Parser p = {.function = ir_new_function(arena, "parsed"), .at = text};
    skip_blanks(&p, " \r\n");
    if (expect(&p, "function"))
        read_block(&p, p.function->body);
    if (!p.problem)
        return ir_verify(p.function, "parse", diags) ? p.function : NULL;
    int line = 1;
    for (const char *c = text; c < p.problem_at; c++)
        line += *c == '\n';
    diag_error(diags, "line %d: %s", line, p.problem);
    return NULL;
}
