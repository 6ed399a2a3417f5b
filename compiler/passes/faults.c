/* A thread notes its first fault in a private array, and reports it when the kernel ends. Where
 * no barrier lies ahead it goes straight there. Otherwise it goes on with stand-in values, and
 * stores nothing more to global memory. */
#include "compiler/passes/passes.h"

/* The order of a FaultRecord's words. */
enum { WORD_SITE, WORD_LAUNCH, WORD_THREAD, WORD_VALUES = WORD_THREAD + 3 };

typedef struct Lowering {
    Compilation *c;
    Array *flag, *record;
    bool later_kernels_wait; /* Any kernel may come after one that has faulted. */
    /* Within a kernel: */
    Array *note;
    Inst *end, *escape; /* BLOCKs: the kernel's body, and what a faulting thread leaves, if any. */
    bool goes_on;
} Lowering;

static Inst *as_word(Builder *b, Inst *value) {
    if (value->type == TYPE_F32)
        return ir_binary_int(
            b, OP_AND, ir_cast(b, OP_CONVERT, TYPE_I64, ir_cast(b, OP_BITCAST, TYPE_I32, value)),
            UINT32_MAX);
    return ir_cast(b, value->type == TYPE_F64 ? OP_BITCAST : OP_CONVERT, TYPE_I64, value);
}

static Inst *has_faulted(const Lowering *l, Builder *b) {
    return l->note ? ir_binary_int(b, OP_NE, ir_load(b, l->note, ir_int(b, WORD_SITE)), 0)
                   : ir_bool(b, false);
}

static int site_number(Compilation *c, const Inst *inst) {
    Program *program = c->program;
    const Site *site = inst->site;
    for (int i = 0; i < program->fault_sites.count; i++)
        if (c->fault_origins.items[i] == site)
            return i + 1;
    Diag located = {0};
    diag_locate(&program->arena, &located, inst->position);
    FaultSite added = {site->kind,
                       site->detail ? arena_strdup(&program->arena, site->detail) : NULL,
                       site->recipe,
                       site->task,
                       inst->iteration_count,
                       {located.chain.items, located.chain.count, located.chain.capacity}};
    PUSH(&program->arena, program->fault_sites, added);
    PUSH(c->arena, c->fault_origins, site);
    return program->fault_sites.count;
}

static void note_fault(Rewriter *r, const Inst *inst) {
    const Lowering *l = r->context;
    Builder *b = r->b;
    Inst *first = l->goes_on ? ir_begin_if(b, ir_unary(b, OP_NOT, has_faulted(l, b))) : NULL;
    ir_store(b, l->note, ir_int(b, WORD_SITE),
             ir_const(b, TYPE_I64, (Bits)site_number(l->c, inst)));
    int values = ir_operand_count(inst);
    for (int i = inst->op == OP_CHECK_DIVISOR; i < inst->arg_count; i++)
        ir_store(b, l->note, ir_int(b, i < values ? WORD_VALUES + i : WORD_THREAD + i - values),
                 as_word(b, mapped(r, inst->args[i])));
    if (first)
        ir_end(b, first);
    if (l->escape)
        ir_jump(b, l->escape, NULL, 0);
}

static void lower_check(Rewriter *r, const Inst *check) {
    const Lowering *l = r->context;
    Builder *b = r->b;
    Inst *value = mapped(r, check->args[0]);
    Inst *fails = ir_check_fails(b, check->op, mapped_all(r, check->args, ir_operand_count(check)));
    Inst *branch = ir_begin_if(b, fails);
    note_fault(r, check);
    ir_end(b, branch);
    map_value(r, check, l->escape ? value : ir_checked_or_harmless(b, check->op, fails, value));
}

static void lower_unless_faulted(Rewriter *r, Inst *inst) {
    Builder *b = r->b;
    Inst *branch = ir_begin_if(b, ir_unary(b, OP_NOT, has_faulted(r->context, b)));
    bool has_value = inst->type != TYPE_VOID;
    if (has_value)
        ir_add_result(b->function, branch, inst);
    rewrite_copy(r, inst);
    ir_jump(b, branch, &r->map[inst->id], has_value);
    ir_begin_else(b, branch);
    jump_with_nothing(b, branch);
    ir_end(b, branch);
    if (has_value)
        map_value(r, inst, ir_result(branch, 0));
}

static Inst *launch_id(Builder *b) {
    return ir_emit(b, &(Inst){.op = OP_PARAM, .type = TYPE_I32, .imm = (Bits)PARAM_LAUNCH_ID});
}

static void report_fault(const Lowering *l, Builder *b) {
    Inst *zero = ir_int(b, 0), *faulted = ir_begin_if(b, has_faulted(l, b));
    Inst *earlier = ir_access(b, OP_ATOMIC_CAS, l->flag, (Inst *[]){zero, zero, launch_id(b)}, 3);
    Inst *first = ir_begin_if(b, ir_binary_int(b, OP_EQ, earlier, 0));
    for (int word = (int)l->note->length - 1; word >= 0; word--)
        ir_store(b, l->record, ir_int(b, word),
                 word == WORD_LAUNCH ? as_word(b, launch_id(b))
                                     : ir_load(b, l->note, ir_int(b, word)));
    ir_end(b, first);
    ir_end(b, faulted);
}

static void lower_kernel(Rewriter *r, Inst *kernel) {
    Lowering *l = r->context;
    Builder *b = r->b;
    Inst *copy = rewrite_begin(r, kernel);
    if (l->later_kernels_wait) {
        /* Its own launch's fault must not stop a thread: others may wait for it at a barrier. */
        Inst *id = ir_load(b, l->flag, ir_int(b, 0));
        Inst *stop = ir_begin_if(b, ir_binary(b, OP_AND, ir_binary_int(b, OP_NE, id, 0),
                                              ir_binary(b, OP_NE, id, launch_id(b))));
        ir_return(b);
        ir_end(b, stop);
    }
    int words = 0;
    FOR_EACH_NESTED (inst, ir_region(kernel, 0))
        words = MAX(words, ir_can_fault(inst) ? WORD_VALUES + ir_operand_count(inst) : 0);
    l->note = words > 0 ? new_array(l->c, "fault", TYPE_I64, SPACE_PRIVATE, words) : NULL;
    for (int word = 0; word < words; word++)
        ir_store(b, l->note, ir_int(b, word), ir_const(b, TYPE_I64, 0));
    l->goes_on = l->note && ir_find(kernel, ir_is_collective);
    l->end = l->note ? ir_begin_block(b) : NULL;
    l->escape = l->goes_on ? NULL : l->end;
    rewrite_block(r, ir_region(kernel, 0));
    if (l->note) {
        ir_end(b, l->end);
        b->position = NULL;
        report_fault(l, b);
    }
    ir_end(b, copy);
    l->note = NULL;
    l->end = l->escape = NULL;
    l->goes_on = false;
}

/* No value comes out of it and no barrier stands in it, so a thread can simply leave. */
static bool can_be_left(const Inst *inst) {
    return inst->construct && inst->construct->results.count == 0 && ir_falls_through(inst) &&
           !ir_find((Inst *)inst, ir_is_collective) && !ir_find_exit(inst) &&
           ir_find((Inst *)inst, ir_can_fault);
}

static void lower_leavable(Rewriter *r, Inst *inst) {
    Lowering *l = r->context;
    Inst *healthy = l->escape = ir_begin_if(r->b, ir_unary(r->b, OP_NOT, has_faulted(l, r->b)));
    l->goes_on = false;
    rewrite_copy(r, inst);
    l->goes_on = true;
    l->escape = NULL;
    ir_end(r->b, healthy);
}

static bool lower(Rewriter *r, Inst *inst) {
    const Lowering *l = r->context;
    if (inst->op == OP_KERNEL)
        lower_kernel(r, inst);
    else if (ir_is_check(inst))
        lower_check(r, inst);
    else if (ir_can_fault(inst))
        note_fault(r, inst);
    else if (inst->op == OP_FAULTED)
        map_value(r, inst, l->goes_on ? has_faulted(l, r->b) : ir_bool(r->b, false));
    else if (inst->op == OP_RETURN && l->end)
        ir_jump(r->b, l->end, NULL, 0);
    else if (l->goes_on && can_be_left(inst))
        lower_leavable(r, inst);
    else if (l->goes_on &&
             (inst->op == OP_PRINT || (ir_writes(inst) && inst->array->space == SPACE_GLOBAL)))
        lower_unless_faulted(r, inst);
    else
        return false;
    return true;
}

Function *pass_lower_faults(Compilation *c, Function *function) {
    Lowering l = {.c = c,
                  .flag = new_array(c, "fault_flag", TYPE_I32, SPACE_GLOBAL, 1),
                  .record = new_array(c, "fault_record", TYPE_I64, SPACE_GLOBAL,
                                      sizeof(FaultRecord) / sizeof(int64_t))};
    l.flag->input = INPUT_FAULT_FLAG;
    l.flag->is_written = true;
    l.record->input = INPUT_FAULT_RECORD;
    int launches = 0;
    FOR_EACH_NESTED (inst, function->body)
        launches += inst->op == OP_KERNEL ? 1 + (ir_parent(inst) != NULL) : 0;
    l.later_kernels_wait = c->request->options.may_follow_fault ||
                           (launches > 1 && ir_find_in(function->body, ir_can_fault));
    return pass_simplify(c, rewrite_function(function, lower, &l));
}
