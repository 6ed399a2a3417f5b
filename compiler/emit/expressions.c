#include "compiler/emit/printer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* How tightly an operator binds. Bitwise operators always get parentheses. */
enum { LOOSEST = 1, LOGICAL, COMPARISON, SUM, PRODUCT, TIGHTEST };

typedef struct Operator {
    const char *symbol;
    int binding;
} Operator;

static Operator operator_of(const Inst *inst) {
    static const Operator operators[OP_COUNT] = {
        [OP_ADD] = {"+", SUM},        [OP_SUB] = {"-", SUM},       [OP_MUL] = {"*", PRODUCT},
        [OP_DIV] = {"/", PRODUCT},    [OP_REM] = {"%", PRODUCT},   [OP_AND] = {"&", LOGICAL},
        [OP_OR] = {"|", LOGICAL},     [OP_XOR] = {"^", LOGICAL},   [OP_EQ] = {"==", COMPARISON},
        [OP_NE] = {"!=", COMPARISON}, [OP_LT] = {"<", COMPARISON}, [OP_LE] = {"<=", COMPARISON},
        [OP_SELECT] = {"?", LOOSEST}};
    Operator found = operators[inst->op];
    bool is_plain =
        found.binding < SUM || (type_is_float(inst->type) ? inst->op != OP_REM : inst->is_tame);
    if (inst->type == TYPE_BOOL && inst->lanes == 1 && (inst->op == OP_AND || inst->op == OP_OR))
        found.symbol = inst->op == OP_AND ? "&&" : "||";
    return found.symbol && is_plain ? found : (Operator){NULL, TIGHTEST};
}

const char *type_text(Printer *p, Type type, int lanes) {
    return lanes > 1 ? arena_printf(p->arena, "%s%d", p->dialect->vector_types[type], lanes)
                     : p->dialect->types[type];
}

const char *array_name(const Printer *p, const Array *array) {
    int index = 0;
    while (p->arrays.items[index] != array)
        index++;
    return p->array_names.items[index];
}

/* The shortest digits that read back the same, with a point whatever the locale. */
static void put_finite(Text *out, Type type, double value) {
    char digits[64];
    for (int precision = 6; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if ((type == TYPE_F32 ? strtof(digits, NULL) : strtod(digits, NULL)) == value)
            break;
    }
    size_t whole = strspn(digits, "-0123456789");
    const char *rest = digits + whole + strcspn(digits + whole, "0123456789e");
    text_printf(out, "%.*s.%s%s%s", (int)whole, digits, *rest >= '0' && *rest <= '9' ? "" : "0",
                rest, type == TYPE_F32 ? "f" : "");
}

static void put_constant(Printer *p, const Inst *constant, bool needs_parentheses) {
    Type type = constant->type;
    int64_t integer = (int64_t)constant->imm;
    double real = type == TYPE_F32 ? bits_f32(constant->imm) : bits_f64(constant->imm);
    const char *suffix = type_size(type) == 8 ? p->dialect->long_suffix : "";
    bool is_negative = type_is_float(type) ? signbit(real) : integer < 0;
    text_puts(p->out, is_negative && needs_parentheses ? "(" : "");
    if (type == TYPE_BOOL)
        text_puts(p->out, integer ? "true" : "false");
    else if (type_is_float(type) && !isfinite(real))
        text_printf(p->out, "%s(0x%" PRIx64 "%s)",
                    type == TYPE_F32 ? p->dialect->float_bits : p->dialect->double_bits,
                    constant->imm, suffix);
    else if (type_is_float(type))
        put_finite(p->out, type, real);
    else if (constant->imm == op_identity(OP_MAX, type))
        text_printf(p->out, "(%" PRId64 "%s - 1)", integer + 1, suffix);
    else
        text_printf(p->out, "%" PRId64 "%s", integer, suffix);
    text_puts(p->out, is_negative && needs_parentheses ? ")" : "");
}

static int binding_of(const Printer *p, const Inst *value) {
    if (value->op == OP_CONST || p->names[value->id] || is_mended(p, value))
        return TIGHTEST;
    return value->op == OP_NEG && type_is_float(value->type) ? SUM : operator_of(value).binding;
}

void put_value(Printer *p, Inst *value, bool needs_parentheses) {
    value = ir_resolve(value);
    if (value->op == OP_CONST) {
        put_constant(p, value, needs_parentheses);
    } else if (p->names[value->id]) {
        text_puts(p->out, p->names[value->id]);
    } else {
        needs_parentheses &= binding_of(p, value) < TIGHTEST;
        text_puts(p->out, needs_parentheses ? "(" : "");
        put_expression(p, value);
        text_puts(p->out, needs_parentheses ? ")" : "");
    }
}

static void put_operand(Printer *p, Inst *value, int least_binding) {
    put_value(p, value, binding_of(p, ir_resolve(value)) < least_binding);
}

static void put_operator(Printer *p, const Inst *inst, Operator op) {
    const Inst *right = ir_resolve(inst->args[1]);
    bool is_bitwise = op.binding == LOGICAL && !op.symbol[1];
    int least = is_bitwise ? TIGHTEST : op.binding + 1;
    put_operand(p, inst->args[0], op.binding >= SUM ? op.binding : least);
    if (inst->op == OP_ADD && right->op == OP_CONST && right->type == TYPE_I32 &&
        (int64_t)right->imm < 0 && (int64_t)right->imm > INT32_MIN) {
        text_printf(p->out, " - %" PRId64, -(int64_t)right->imm);
        return;
    }
    for (int i = 1; i < inst->arg_count; i++) {
        text_printf(p->out, " %s ", i == 1 ? op.symbol : ":");
        put_operand(p, inst->args[i], least);
    }
}

static bool is_vector_access(const Inst *inst) {
    return (inst->op == OP_LOAD || inst->op == OP_STORE) && inst->lanes > 1;
}

static void put_element(Printer *p, const Inst *access) {
    const char *space = p->dialect->spaces[access->array->space];
    if (is_vector_access(access))
        text_printf(p->out, "*(%s%s%s%s *)&", space, *space ? " " : "",
                    access->op == OP_LOAD ? "const " : "",
                    type_text(p, access->array->element, access->lanes));
    text_printf(p->out, "%s[", array_name(p, access->array));
    put_value(p, access->args[0], false);
    text_putc(p->out, ']');
}

static void put_shift_count(Printer *p, const Inst *inst) {
    bool is_safe = inst->is_tame || ir_resolve(inst->args[1])->op == OP_CONST;
    text_puts(p->out, is_safe ? "" : "(");
    put_value(p, inst->args[1], true);
    if (!is_safe)
        text_printf(p->out, " & %d)", 8 * type_size(inst->type) - 1);
}

Type operand_type(const Inst *inst) {
    return inst->array             ? inst->array->element
           : inst->op == OP_SELECT ? inst->type
                                   : inst->args[0]->type;
}

static const char *placeholder(Printer *p, const Inst *inst, char letter) {
    const Dialect *dialect = p->dialect;
    Type type = operand_type(inst);
    int lanes = inst->op == OP_ANY ? inst->args[0]->lanes : inst->lanes;
    /* clang-format off */
    switch (letter) {
    case 'T': return type_text(p, type, lanes);
    case 'U': return lanes > 1 ? arena_printf(p->arena, "%s%d", dialect->unsigned_types[type], lanes)
                               : dialect->unsigned_types[type];
    case 'B': return type_text(p, TYPE_BOOL, lanes);
    case 'W': return type_text(p, type_size(type) == 8 ? TYPE_I64 : TYPE_I32, lanes);
    case 'E': return dialect->types[type];
    case 'L': return arena_printf(p->arena, "%d", lanes);
    case 'X': return inst->type == TYPE_I32 ? "INT" : "LONG";
    case 'N': return type_name(type);
    case 'R': return type_text(p, inst->type, lanes);
    case 'C': return inst->type == TYPE_I32 ? "int" : "ll";
    case 'S': return dialect->spaces[inst->array->space];
    case 'A': return define_mended(p, inst, OP_ADD) ? "exact_add(before, x)" : "before + x";
    case 'D': return dialect->function;
    default: return type == TYPE_F32 ? dialect->float_suffix : "";
    }
    /* clang-format on */
}

void put_template(Printer *p, const Inst *inst, const char *text) {
    for (; *text; text++) {
        char mark = *text;
        if (mark != '$' && mark != '@')
            text_putc(p->out, mark);
        else if (*++text >= '0' && *text <= '2')
            put_value(p, inst->args[*text - '0'], mark == '$');
        else if (*text == 'a')
            put_element(p, inst);
        else if (*text == 'M')
            put_shift_count(p, inst);
        else
            text_puts(p->out, placeholder(p, inst, *text));
    }
}

void define_helper(Printer *p, const Inst *inst, const char *definition) {
    Listing *listing = p->listing;
    Text text = {.arena = p->arena}, *out = p->out;
    p->out = &text;
    put_template(p, inst, definition);
    p->out = out;
    const char *chars = text_string(&text) + strspn(text_string(&text), " ");
    if (!strstr(text_string(&listing->helpers), chars))
        text_printf(&listing->helpers, "%s\n", chars);
}

static void put_spelling(Printer *p, const Inst *inst) {
    bool is_plain_cast = inst->op == OP_CONVERT && type_is_float(inst->type);
    Type type = is_plain_cast ? TYPE_I32 : operand_type(inst);
    const Spelling *relaxed = p->listing->is_relaxed ? p->dialect->relaxed_spellings : NULL;
    const Spelling *spelling = relaxed ? find_spelling_in(relaxed, inst->op, type, false) : NULL;
    spelling = spelling ? spelling : find_spelling(p->listing->target, inst->op, type, inst->lanes);
    if (spelling->helper)
        define_helper(p, inst, spelling->helper);
    put_template(p, inst, spelling->text);
}

void put_arguments(Printer *p, const Inst *inst, const char *first_separator) {
    for (int i = 0; i < inst->arg_count; i++) {
        text_puts(p->out, i > 0 ? ", " : first_separator);
        put_value(p, inst->args[i], false);
    }
    text_putc(p->out, ')');
}

/* Octal escapes keep every byte of the user's format as text. */
static void put_print(Printer *p, const Inst *inst) {
    bool in_conversion = false;
    text_puts(p->out, "printf(\"");
    for (const char *c = inst->text; *c; c++) {
        if (in_conversion && *c == 'l')
            text_puts(p->out, p->dialect->long_conversion);
        else if (*c == '\n')
            text_puts(p->out, "\\n");
        else if (*c < ' ' || *c > '~' || strchr("\"\\?", *c))
            text_printf(p->out, "\\%03o", (unsigned char)*c);
        else
            text_putc(p->out, *c);
        in_conversion = in_conversion ? strchr("-+ #.0123456789", *c) != NULL : *c == '%';
    }
    text_putc(p->out, '"');
    put_arguments(p, inst, ", ");
}

bool is_narrow_vector(const Printer *p, const Inst *inst) {
    return is_vector_access(inst) && type_size(inst->array->element) < 4 &&
           !p->listing->target->is_cpu;
}

static void put_narrowed(Printer *p, const Inst *store) {
    const Inst *pack = ir_resolve(store->args[1]);
    Type element = store->array->element;
    text_printf(p->out, "%s%s%s(", p->dialect->pack[0], type_text(p, element, store->lanes),
                p->dialect->pack[1]);
    for (int lane = 0; lane < store->lanes; lane++) {
        text_printf(p->out, "%s(%s)", lane > 0 ? ", " : "", p->dialect->types[element]);
        put_value(p, pack->args[lane], true);
    }
    text_putc(p->out, ')');
}

void put_expression(Printer *p, const Inst *inst) {
    const Dialect *dialect = p->dialect;
    if (p->listing->target->is_cpu ? put_vector_expression(p, inst)
                                   : put_matrix_expression(p, inst))
        return;
    switch (inst->op) {
    case OP_LOAD:
        text_puts(p->out, inst->type != inst->array->element && inst->lanes == 1 ? "(int)" : "");
        put_element(p, inst);
        break;
    case OP_STORE:
        put_template(p, inst, "@a = ");
        if (is_narrow_vector(p, inst))
            put_narrowed(p, inst);
        else
            put_value(p, inst->args[1], false);
        break;
    case OP_LOCAL_ID:
    case OP_GROUP_ID:
        text_puts(p->out,
                  (inst->op == OP_LOCAL_ID ? dialect->local_ids : dialect->group_ids)[inst->imm]);
        break;
    case OP_BARRIER:
        text_puts(p->out, dialect->barriers[inst->imm]);
        break;
    case OP_PACK:
        text_printf(p->out, "%s%s%s(", dialect->pack[0], type_text(p, inst->type, inst->lanes),
                    dialect->pack[1]);
        put_arguments(p, inst, "");
        break;
    case OP_EXTRACT:
        text_puts(p->out, is_narrow_vector(p, ir_resolve(inst->args[0])) ? "(int)" : "");
        put_value(p, inst->args[0], true);
        text_printf(p->out, ".%c", "xyzw"[inst->imm]);
        break;
    case OP_PRINT:
        put_print(p, inst);
        break;
    case OP_UNKNOWN:
        text_printf(p->out, "(%s)0 /* not known without a JVM */", dialect->types[inst->type]);
        break;
    default:
        if (is_mended(p, inst))
            put_template(p, inst, define_mended(p, inst, inst->op));
        else if (operator_of(inst).symbol)
            put_operator(p, inst, operator_of(inst));
        else
            put_spelling(p, inst);
    }
}
