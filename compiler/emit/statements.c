#include "compiler/emit/printer.h"

enum { MAX_INLINE_SIZE = 8 };

static void start_line(Printer *p) {
    text_printf(p->out, "%*s", 4 * p->depth, "");
}

void put_line(Printer *p, const char *format, ...) {
    va_list args;
    va_start(args, format);
    start_line(p);
    text_printf(p->out, "%s\n", arena_vprintf(p->arena, format, args));
    va_end(args);
}

static void put_source_line(Printer *p, const Position *position) {
    while (position && !class_is_users(position->method->owner))
        position = position->caller;
    int line = position ? method_line(position->method, position->pc) : 0;
    if (line == 0 || (line == p->line && position->method == p->method))
        return;
    const ClassFile *cls = position->method->owner;
    p->method = position->method;
    p->line = line;
    start_line(p);
    text_puts(p->out, "// ");
    put_comment_text(p->out, cls->source_file ? cls->source_file : cls->name);
    text_printf(p->out, ":%d\n", line);
}

/* Starts `TYPE name`. The name is the value's from `define` on. */
static const char *start_declaration(Printer *p, const Inst *value) {
    const char *name = fresh_name(p, value->name, "t");
    Type type = is_narrow_vector(p, value) ? value->array->element : value->type;
    text_printf(p->out, "%s %s", type_text(p, type, value->lanes), name);
    return name;
}

static const char *declare(Printer *p, const Inst *value, Inst *initial) {
    start_line(p);
    const char *name = start_declaration(p, value);
    if (initial) {
        text_puts(p->out, " = ");
        put_value(p, initial, false);
    }
    text_puts(p->out, ";\n");
    return name;
}

static bool reads_earlier_destination(const Printer *p, Inst *value, const Inst *jump, int index) {
    value = ir_resolve(value);
    if (value->op == OP_ARG && value->target == jump->target) {
        int at = (int)value->imm - (jump->target->op == OP_FOR);
        return at >= 0 && at < index && ir_resolve(jump->args[at]) != value;
    }
    for (int i = 0; p->is_inline[value->id] && i < value->arg_count; i++)
        if (reads_earlier_destination(p, value->args[i], jump, index))
            return true;
    return false;
}

static void put_jump(Printer *p, const Inst *jump) {
    const char **saved = NEW_ARRAY(p->arena, const char *, jump->arg_count);
    for (int i = 0; i < jump->arg_count; i++)
        if (reads_earlier_destination(p, jump->args[i], jump, i))
            saved[i] = declare(p, ir_jump_destination(jump->target, i), jump->args[i]);
    for (int i = 0; i < jump->arg_count; i++) {
        const Inst *destination = ir_jump_destination(jump->target, i);
        if (ir_resolve(jump->args[i]) == destination)
            continue;
        start_line(p);
        text_printf(p->out, "%s = %s", p->names[destination->id], saved[i] ? saved[i] : "");
        if (!saved[i])
            put_value(p, jump->args[i], false);
        text_puts(p->out, ";\n");
    }
    Route route = route_of(p, jump);
    if (route == BY_LABEL)
        put_jump_to_label(p, jump);
    else if (route != BY_FALLING)
        put_line(p, route == BY_BREAK ? "break;" : "continue;");
}

static void put_block(Printer *p, const Block *block);

static void put_nested(Printer *p, const Block *block) {
    p->depth++;
    put_block(p, block);
    p->depth--;
}

static bool is_empty(const Printer *p, const Block *block) {
    const Inst *first = block->first;
    return first->op == OP_JUMP && first->arg_count == 0 && route_of(p, first) == BY_FALLING;
}

static void put_if(Printer *p, const Inst *branch) {
    bool inverts = is_empty(p, ir_region(branch, 0));
    start_line(p);
    text_puts(p->out, inverts ? "if (!" : "if (");
    put_value(p, branch->args[0], inverts);
    text_puts(p->out, ") {\n");
    put_nested(p, ir_region(branch, inverts));
    if (!inverts && !is_empty(p, ir_region(branch, 1))) {
        put_line(p, "} else {");
        put_nested(p, ir_region(branch, 1));
    }
    put_line(p, "}");
}

static void put_for_header(Printer *p, const Inst *loop) {
    const Inst *index = ir_param(loop, 0);
    text_puts(p->out, "for (");
    const char *name = start_declaration(p, index);
    text_puts(p->out, " = ");
    put_value(p, loop->args[FOR_FROM], false);
    text_printf(p->out, "; %s %s ", name, loop->is_descending ? ">" : "<");
    put_value(p, loop->args[FOR_TO], true);
    if (ir_is_const(loop->args[FOR_STEP], 1) && !loop->is_descending) {
        text_printf(p->out, "; %s++", name);
    } else {
        if (loop->is_tame)
            text_printf(p->out, "; %s += ", name);
        else
            text_printf(p->out, "; %s = (int)((unsigned)%s + ", name, name);
        put_value(p, loop->args[FOR_STEP], true);
        text_puts(p->out, loop->is_tame ? "" : ")");
    }
    text_puts(p->out, ") {\n");
    p->names[index->id] = name;
}

/* The compiler would have a round wait for the stores of the one before. Arrays that the task made
 * itself are used again in each round. */
static void put_independent_arrays(Printer *p, const Inst *loop) {
    for (int i = 0; i < p->arrays.count; i++) {
        const Array *array = p->arrays.items[i];
        if (array->input >= 0 && ir_writes_array((Inst *)loop, array))
            put_line(p, "#pragma ivdep array(%s)", array_name(p, array));
    }
}

static void put_loop(Printer *p, const Inst *loop) {
    for (int i = 0; i < ir_jump_arity(loop); i++) {
        const Inst *param = ir_jump_destination(loop, i);
        p->names[param->id] =
            declare(p, param, loop->args[i + (loop->op == OP_FOR ? FOR_INITS : 0)]);
        if (loop->op == OP_FOR)
            p->names[loop->construct->results.items[i]->id] = p->names[param->id];
    }
    if (loop->is_independent)
        put_independent_arrays(p, loop);
    if (loop->unroll > 0)
        put_line(p, "#pragma unroll %d", loop->unroll);
    start_line(p);
    if (loop->op == OP_FOR)
        put_for_header(p, loop);
    else
        text_puts(p->out, "for (;;) {\n");
    p->depth++;
    put_label_start(p, loop);
    put_block(p, ir_region(loop, 0));
    put_label_end(p, loop);
    p->depth--;
    put_line(p, "}");
    relay_jumps(p, loop);
}

static void put_construct(Printer *p, const Inst *inst) {
    const Construct *construct = inst->construct;
    if (ir_is_loop(inst)) {
        put_loop(p, inst);
        return;
    }
    for (int i = 0; i < construct->results.count; i++)
        p->names[construct->results.items[i]->id] = declare(p, construct->results.items[i], NULL);
    put_label_start(p, inst);
    if (inst->op == OP_IF)
        put_if(p, inst);
    else
        put_block(p, ir_region(inst, 0));
    put_label_end(p, inst);
}

static void put_statement(Printer *p, const Inst *inst) {
    const char *name = NULL;
    start_line(p);
    if (inst->type != TYPE_VOID && p->uses[inst->id] > 0) {
        name = start_declaration(p, inst);
        text_puts(p->out, " = ");
    }
    put_expression(p, inst);
    text_puts(p->out, ";\n");
    p->names[inst->id] = name;
}

static void put_block(Printer *p, const Block *block) {
    FOR_EACH_INST (inst, block) {
        if (p->is_inline[inst->id] || (inst->op == OP_RETURN && !ir_parent(inst)))
            continue;
        if (inst->op != OP_JUMP || (inst->arg_count > 0 && p->is_inline[inst->args[0]->id]))
            put_source_line(p, inst->op == OP_JUMP ? inst->args[0]->position : inst->position);
        if (inst->construct)
            put_construct(p, inst);
        else if (inst->op == OP_JUMP)
            put_jump(p, inst);
        else if (inst->op == OP_RETURN)
            put_line(p, "return;");
        else
            put_statement(p, inst);
    }
}

static bool can_be_inline(const Printer *p, const Inst *value, const Inst *user, int index) {
    bool is_steady = op_is(value->op, OP_PURE) || value->op == OP_PACK || value->op == OP_ANY ||
                     value->op == OP_ADDRESS ||
                     (value->op == OP_LOAD && !value->array->is_written && value->lanes == 1);
    bool is_repeated = user->op == OP_FOR && (index == FOR_TO || index == FOR_STEP);
    return is_steady && p->uses[value->id] == 1 && value->block == user->block && !is_repeated &&
           (!value->name || user->op == OP_JUMP);
}

static void choose_inline_values(Printer *p, const Function *function) {
    int *sizes = NEW_ARRAY(p->arena, int, function->value_count);
    FOR_EACH_NESTED (inst, function->body) {
        p->is_inline[inst->id] =
            ((op_is(inst->op, OP_THREAD) || inst->op == OP_EXTRACT) && !inst->name) ||
            (p->listing->target->is_cpu && is_simple_pack(inst));
        sizes[inst->id] = 1;
        for (int i = 0; i < inst->arg_count; i++) {
            const Inst *arg = ir_resolve(inst->args[i]);
            if (can_be_inline(p, arg, inst, i) && sizes[arg->id] <= MAX_INLINE_SIZE) {
                p->is_inline[arg->id] = true;
                sizes[inst->id] += sizes[arg->id];
            }
        }
    }
}

/* PoCL 3.1 splits a local array with only constant indices into variables, and then loses what
 * other threads store in them. */
static bool must_be_volatile(const Printer *p, const Function *function, const Array *array) {
    FOR_EACH_NESTED (inst, function->body)
        if (inst->array == array && inst->args[0]->op != OP_CONST)
            return false;
    return p->listing->target->is_cpu;
}

static void declare_array(Printer *p, const Function *function, const Array *array) {
    const char *declarator =
        arena_printf(p->arena, "%s %s[%lld]", p->dialect->types[array->element],
                     array_name(p, array), (long long)MAX(array->length, 1));
    if (array->space == SPACE_PRIVATE)
        put_line(p, "%s;", declarator);
    else
        put_line(p, "%s%s %s __attribute__((aligned(16)));",
                 must_be_volatile(p, function, array) ? "volatile " : "",
                 p->dialect->local_declaration, declarator);
}

void emit_kernel(Listing *listing, const Kernel *kernel, const Function *function) {
    Arena *arena = listing->kernels.arena;
    Printer p = {.listing = listing,
                 .dialect = &dialects[listing->target->dialect],
                 .arena = arena,
                 .out = &listing->kernels,
                 .taken = new_names(arena),
                 .names = NEW_ARRAY(arena, const char *, function->value_count),
                 .uses = ir_count_uses(function),
                 .is_inline = NEW_ARRAY(arena, bool, function->value_count),
                 .is_labelled = NEW_ARRAY(arena, bool, function->value_count),
                 .depth = 1};
    for (int i = 0; i < function->arrays.count; i++) {
        PUSH(arena, p.arrays, function->arrays.items[i]);
        PUSH(arena, p.array_names, fresh_name(&p, function->arrays.items[i]->name, "array"));
    }
    choose_inline_values(&p, function);
    find_labels(&p, function->body);
    text_puts(p.out, "// ");
    put_comment_text(p.out, function->name);
    text_printf(p.out, ": %s\n", kernel->schedule);
    put_signature(&p, kernel, function);
    for (int i = 0; i < function->arrays.count; i++)
        if (function->arrays.items[i]->space != SPACE_GLOBAL)
            declare_array(&p, function, function->arrays.items[i]);
    put_block(&p, function->body);
    text_puts(p.out, "}\n\n");
}

Listing listing_for(Arena *arena, const Target *target, const CompileOptions *options) {
    return (Listing){.target = target,
                     .may_contract = options->relaxed_math || options->contracts,
                     .is_relaxed = options->relaxed_math,
                     .helpers = {.arena = arena},
                     .kernels = {.arena = arena}};
}

const char *listing_text(Listing *listing) {
    const Dialect *dialect = &dialects[listing->target->dialect];
    return arena_printf(listing->kernels.arena, "%s%s\n%s%s", dialect->preamble,
                        listing->may_contract ? "" : dialect->exact_preamble,
                        text_string(&listing->helpers), text_string(&listing->kernels));
}
