#include "base/string_list.h"
#include "tests/backends/cuda/ptx.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Parser {
    Arena *arena;
    PtxKernel *kernel;
    NameTable operands;
} Parser;

void ptx_fail(const char *format, ...) {
    va_list args;
    va_start(args, format);
    fprintf(stderr, "CUDA stand-in: %s\n", arena_vprintf(&(Arena){0}, format, args));
    va_end(args);
    _Exit(1);
}

/* A label or a symbol gets its value where it is defined, which may come later. */
static Operand *operand_named(Parser *p, const char *word) {
    void **slot = name_table_slot(&p->operands, word);
    if (*slot)
        return *slot;
    Operand *operand = *slot = NEW(p->arena, Operand);
    bool is_float = starts_with(word, "0f") || starts_with(word, "0d");
    operand->is_constant = *word != '%';
    int special = starts_with(word, "%tid.")     ? REGISTER_TID
                  : starts_with(word, "%ctaid.") ? REGISTER_CTAID
                  : starts_with(word, "%ntid.")  ? REGISTER_NTID
                                                 : -1;
    if (special >= 0)
        operand->value = (Bits)(special + strchr(word, '.')[1] - 'x');
    else if (*word == '%')
        operand->value = (Bits)p->kernel->register_count++;
    else
        operand->value = is_float ? strtoull(word + 2, NULL, 16) : strtoull(word, NULL, 0);
    return operand;
}

static int position_of(const char *word, const char *const *names, int count) {
    while (count-- > 0 && !equals(word, names[count]))
        continue;
    return count;
}

static bool parse_type(const char *word, PtxType *type) {
    *type = (PtxType){*word, equals(word, "pred") ? 1 : (int)strtol(word + 1, NULL, 10)};
    return type->bits > 0 && strchr("sufbp", *word);
}

static void parse_opcode(Parser *p, const char *text, PtxInst *inst) {
#define AS_TEXT(name) #name,
    static const char *const opcodes[] = {PTX_OPCODES(AS_TEXT)};
    static const char *const modifiers[] = {PTX_MODIFIERS(AS_TEXT)};
    StringList parts = {0};
    split(p->arena, text, ".", &parts);
    int opcode = position_of(parts.items[0], opcodes, PTX_OPCODE_COUNT);
    inst->opcode = opcode < 0 ? PTX_OPCODE_COUNT : (PtxOpcode)opcode;
    for (int i = 1; i < parts.count; i++) {
        int modifier = position_of(parts.items[i], modifiers, PTX_MODIFIER_COUNT);
        PtxType type;
        if (modifier >= 0) {
            inst->modifiers |= 1U << modifier;
        } else if (parse_type(parts.items[i], &type)) {
            inst->type = inst->type.bits ? inst->type : type;
            inst->source_type = type;
        }
    }
}

static void parse_instruction(Parser *p, const char *line, const char *const *words, int count) {
    PtxInst inst = {0};
    if (**words == '@') {
        inst.is_guard_negated = words[0][1] == '!';
        inst.guard = operand_named(p, words[0] + 1 + inst.is_guard_negated);
        words++, count--;
    }
    parse_opcode(p, words[0], &inst);
    const char *rest = strstr(line, words[0]) + strlen(words[0]);
    inst.starts_with_vector = rest[strspn(rest, " \t")] == '{';
    for (int i = 1; i < count; i++) {
        size_t length = strcspn(words[i], "+|"); /* Nothing reads a shuffle's predicate. */
        if (words[i][length] == '+')
            inst.offset = strtoll(words[i] + length + 1, NULL, 10);
        inst.operands[inst.operand_count++] =
            operand_named(p, arena_strndup(p->arena, words[i], length));
    }
    PUSH(p->arena, p->kernel->code, inst);
}

static void allot(Parser *p, size_t *used, const char *name, size_t alignment, size_t bytes) {
    *used = (*used + alignment - 1) & -alignment;
    operand_named(p, name)->value = *used;
    *used += bytes;
}

static void parse_directive(Parser *p, const char *const *words, int count) {
    PtxKernel *kernel = p->kernel;
    PtxType type;
    if (equals(words[0], ".param") && parse_type(words[1] + 1, &type))
        allot(p, &kernel->param_bytes, words[count - 1], (size_t)type.bits / 8,
              (size_t)type.bits / 8);
    if (equals(words[0], ".shared") || equals(words[0], ".local"))
        allot(p, words[0][1] == 's' ? &kernel->shared_bytes : &kernel->local_bytes, words[4],
              strtoul(words[2], NULL, 10), strtoul(words[5], NULL, 10));
    for (int axis = 0; equals(words[0], ".reqntid") && axis < 3; axis++)
        kernel->group_size[axis] = (int)strtol(words[1 + axis], NULL, 10);
}

void ptx_parse(const char *text, NameTable *kernels) {
    Parser p = {.arena = kernels->arena};
    StringList lines = {0};
    split(p.arena, text, "\n", &lines);
    for (int i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *comment = strstr(line, "//");
        StringList words = {0};
        split(p.arena, comment ? arena_strndup(p.arena, line, (size_t)(comment - line)) : line,
              " \t,;:(){}[]", &words);
        if (words.count >= 3 && equals(words.items[1], ".entry")) {
            p.kernel = *name_table_slot(kernels, words.items[2]) = NEW(p.arena, PtxKernel);
            p.kernel->register_count = FIRST_REGISTER;
            p.operands = (NameTable){.arena = p.arena};
        } else if (!p.kernel || words.count == 0) {
            continue;
        } else if (*words.items[0] == '.') {
            parse_directive(&p, words.items, words.count);
        } else if (*words.items[0] == '$') {
            operand_named(&p, words.items[0])->value = (Bits)p.kernel->code.count;
        } else {
            parse_instruction(&p, line, words.items, words.count);
        }
    }
}
