/* Cuts each KERNEL out as a function of its own, and leaves the host code that launches them. */
#include "compiler/assembly/assembly.h"
#include "compiler/emit/emit.h"

typedef struct Outliner {
    Compilation *c;
    int *buffer_of; /* By array: 1 + its index in the program's buffers, or 0. */
    Listing source;
    Assembly *assembly; /* Instead of `source`, or NULL. */
    /* Within a kernel: */
    Array **copies;
    LIST(KernelArg) args;
    InstList captured;
} Outliner;

static ProgramBuffer *buffer_for(Outliner *o, const Array *array) {
    Program *program = o->c->program;
    if (o->buffer_of[array->id] == 0) {
        ProgramBuffer buffer = {.kind = array->input < 0  ? BUFFER_SCRATCH
                                        : array->is_field ? BUFFER_FIELD
                                                          : BUFFER_ARRAY,
                                .input = array->input,
                                .element = array->element,
                                .scratch_bytes = array->input < 0 ? MAX(array->length, 1) *
                                                                        type_size(array->element)
                                                                  : 0,
                                .is_overwritten = array->is_overwritten,
                                .is_streamed = array->is_streamed,
                                .is_skipped = array->is_skipped,
                                .reads_reduce_start = array->reads_reduce_start};
        PUSH(&program->arena, program->buffers, buffer);
        o->buffer_of[array->id] = program->buffers.count;
    }
    return &program->buffers.items[o->buffer_of[array->id] - 1];
}

static void declare_array(Outliner *o, Function *kernel, const Inst *access) {
    const Array *array = access->array;
    Array *copy = o->copies[array->id];
    bool is_buffer = array->space == SPACE_GLOBAL && array->input >= INPUT_SCRATCH;
    if (is_buffer) {
        ProgramBuffer *buffer = buffer_for(o, array);
        buffer->is_read |= !ir_only_writes(access);
        buffer->is_written |= !ir_only_reads(access);
    }
    if (!copy) {
        copy = o->copies[array->id] = COPY_ARRAY(o->c->arena, array, 1);
        copy->is_written = false;
        copy->arg = o->args.count;
        PUSH(o->c->arena, kernel->arrays, copy);
        KernelArg arg = {.kind = is_buffer                          ? ARG_BUFFER
                                 : array->input == INPUT_FAULT_FLAG ? ARG_FAULT_FLAG
                                                                    : ARG_FAULT_RECORD,
                         .buffer = o->buffer_of[array->id] - 1};
        if (array->space == SPACE_GLOBAL)
            PUSH(&o->c->program->arena, o->args, arg);
    }
    copy->is_written |= ir_writes(access) || array->overlap_group != 0;
}

static const char *name_of_capture(const Outliner *o, const Inst *value) {
    int input = (int)value->imm;
    if (value->op != OP_PARAM || value->name)
        return value->name;
    if (value->known && value->known->is_length && o->c->program->inputs.items[input].name)
        return arena_printf(o->c->arena, "%s_length", o->c->program->inputs.items[input].name);
    return input == PARAM_LAUNCH_ID ? "launch" : NULL;
}

static Inst *capture(Rewriter *r, Inst *value) {
    Outliner *o = r->context;
    bool is_launch_id = value->op == OP_PARAM && (int)value->imm == PARAM_LAUNCH_ID;
    Type type = value->type == TYPE_BOOL ? TYPE_I32 : value->type;
    Inst *param = ir_emit(r->b, &(Inst){.op = OP_PARAM,
                                        .type = type,
                                        .imm = (Bits)o->args.count,
                                        .name = name_of_capture(o, value)});
    PUSH(&o->c->program->arena, o->args,
         (KernelArg){.kind = is_launch_id ? ARG_LAUNCH_ID : ARG_NUMBER, .type = type});
    if (!is_launch_id)
        PUSH(o->c->arena, o->captured, value);
    return r->map[value->id] =
               value->type == TYPE_BOOL ? ir_binary_int(r->b, OP_NE, param, 0) : param;
}

static bool use_copied_array(Rewriter *r, Inst *inst) {
    if (!inst->array)
        return false;
    Inst pattern = *inst;
    pattern.array = ((Outliner *)r->context)->copies[inst->array->id];
    map_value(r, inst, rewrite_with(r, &pattern, mapped_all(r, inst->args, inst->arg_count)));
    return true;
}

static void outline_kernel(Outliner *o, const Function *source, const Inst *inst) {
    Program *program = o->c->program;
    *o = (Outliner){o->c, o->buffer_of, o->source, o->assembly,
                    .copies = NEW_ARRAY(o->c->arena, Array *, o->c->arrays.count)};
    Rewriter r = rewriter_for(source, use_copied_array, o);
    Function *function = r.b->function;
    FOR_EACH_NESTED (inner, ir_region(inst, 0))
        if (inner->array)
            declare_array(o, function, inner);
    FOR_EACH_NESTED (inner, ir_region(inst, 0))
        for (int i = 0; i < inner->arg_count; i++)
            if (!r.map[ir_resolve(inner->args[i])->id] &&
                ir_resolve(inner->args[i])->op != OP_CONST &&
                !ir_is_inside(ir_resolve(inner->args[i]), inst))
                capture(&r, ir_resolve(inner->args[i]));
    rewrite_block(&r, ir_region(inst, 0));
    /* Before the maths, whose error terms would not survive it. A C compiler does its own. */
    if (o->assembly && o->source.may_contract)
        function = contract_products(function);
    function = expand_maths(o->c, function);
    Kernel kernel = {.name = kernel_name(&program->arena, source->name, program->kernels.count),
                     .arg_count = o->args.count,
                     .args = o->args.items,
                     .groups_a_unit = (int)inst->imm,
                     .schedule = inst->text,
                     .ir = o->c->target->runs_ir ? function : NULL};
    memcpy(kernel.group_size, inst->construct->group_size, sizeof kernel.group_size);
    PUSH(&program->arena, program->kernels, kernel);
    if (o->assembly)
        assembly_add_kernel(o->assembly, &kernel, function);
    else
        emit_kernel(&o->source, &kernel, function);
}

static bool keep_host_code(Rewriter *r, Inst *inst) {
    Outliner *o = r->context;
    Builder *b = r->b;
    if (inst->op == OP_LOAD) {
        Array *array = COPY_ARRAY(b->arena, inst->array, 1);
        buffer_for(o, array)->is_read = true;
        array->arg = o->buffer_of[array->id] - 1;
        o->c->program->reads_back = true;
        b->memory_version++;
        map_value(r, inst, ir_load(b, array, mapped(r, inst->args[0])));
        return true;
    }
    if (inst->op != OP_KERNEL)
        return false;
    outline_kernel(o, r->source, inst);
    Inst **args = NEW_ARRAY(o->c->arena, Inst *, 3 + o->captured.count);
    for (int i = 0; i < 3 + o->captured.count; i++)
        args[i] = mapped(r, i < 3 ? inst->args[i] : o->captured.items[i - 3]);
    ir_emit(b, &(Inst){.op = OP_LAUNCH,
                       .args = args,
                       .arg_count = 3 + o->captured.count,
                       .imm = (Bits)o->c->program->kernels.count - 1});
    return true;
}

void finish_program(Compilation *c, const Function *function) {
    Program *program = c->program;
    Outliner o = {.c = c,
                  .buffer_of = NEW_ARRAY(c->arena, int, c->arrays.count),
                  .assembly = assembly_for(c),
                  .source = listing_for(c->arena, c->target, &c->request->options)};
    Rewriter r = rewriter_for(function, keep_host_code, &o);
    /* The host code outlives the compilation. Its names and positions do not, and are never read.
     */
    r.b = ir_new_builder(&program->arena, program->name);
    rewrite_block(&r, function->body);
    FOR_EACH_NESTED (inst, r.b->function->body)
        inst->position = NULL;
    for (int i = 0; i < r.b->function->params.count; i++) {
        Inst *param = r.b->function->params.items[i];
        param->known = param->known ? COPY_ARRAY(&program->arena, param->known, 1) : NULL;
    }
    for (int id = 0; id < c->arrays.count; id++)
        if (c->arrays.items[id]->is_skipped)
            buffer_for(&o, c->arrays.items[id])->is_written = true;
    program->host = r.b->function;
    program->source = arena_strdup(&program->arena, o.assembly ? assembly_text(o.assembly)
                                                               : listing_text(&o.source));
}
