#include "compiler/frontend/frontend.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Pass {
    const char *name;
    PassFunction run;
} Pass;

static const Pass passes[] = {
    {"simplify", pass_simplify},
    {"tidy", pass_tidy},
    {"count-loops", pass_count_loops},
    {"tidy-loops", pass_tidy},
    {"hoist-exits", pass_hoist_exits},
    {"batch", pass_batch},
    {"unroll", pass_unroll},
    {"tidy-unrolled", pass_tidy},
    {"grid", pass_grid},
    {"soften-faults", pass_soften_faults},
    {"prove", pass_prove},
    {"tidy-proved", pass_tidy},
    {"parallel", pass_parallel},
    {"absorb", pass_absorb},
    {"unroll-windows", pass_unroll_windows},
    {"nests", pass_nests},
    {"tighten", pass_tighten},
    {"promote", pass_promote},
    {"hoist-loads", pass_hoist_loads},
    {"coarsen", pass_coarsen},
    {"fuse", pass_fuse},
    {"footprints", pass_footprints},
    {"split-edges", pass_split_edges},
    {"partition", pass_partition},
    {"guard-loops", pass_guard_loops},
    {"widen", pass_widen},
    {"lower-memory", pass_lower_memory},
    {"play-groups", pass_play_groups},
    {"unroll-searches", pass_unroll_searches},
    {"lower-faults", pass_lower_faults},
    {"gather", pass_gather},
    {"final", pass_mark_tame},
};

PassFunction pass_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (equals(passes[i].name, name))
            return passes[i].run;
    return NULL;
}

Array *new_array(Compilation *c, const char *name, Type element, Space space, int64_t length) {
    Array *array = NEW(c->arena, Array);
    *array = (Array){.id = c->arrays.count,
                     .name = name,
                     .element = element,
                     .space = space,
                     .length = length,
                     .input = INPUT_SCRATCH,
                     .is_written = space != SPACE_GLOBAL || length >= 0};
    PUSH(c->arena, c->arrays, array);
    return array;
}

Inst *launch_constant(Compilation *c, Builder *b, int64_t value) {
    Known known = {.value = (Bits)value, .is_known = true};
    return ir_emit(b, &(Inst){.op = OP_PARAM,
                              .type = TYPE_I32,
                              .imm = (Bits)(PARAM_GLOBAL_SIZE - ++c->extra_params),
                              .known = COPY_ARRAY(c->arena, &known, 1)});
}

Diag *complain(Compilation *c, Finding finding, const Position *position, const char *format, ...) {
    va_list args;
    va_start(args, format);
    Diag *diag = report_va(c->diags, finding, position, format, args);
    va_end(args);
    c->has_failed |= finding < E_DEPENDENCE;
    return diag;
}

static void observe(Compilation *c, const char *pass, const Function *function) {
    const CompileRequest *request = c->request;
    const char *dumped = request->options.dump_after;
    if (dumped && (equals(dumped, pass) || equals(dumped, "all"))) {
        Text text = {.arena = c->arena};
        ir_print(&text, function);
        fprintf(stderr, "; after %s\n%s", pass, text_string(&text));
    }
    c->has_failed |= request->options.verify && !ir_verify(function, pass, c->diags);
    if (request->inspect && !c->has_failed)
        request->inspect(request, pass, function, c->diags);
}

static void run_passes(Compilation *c) {
    const char *skipped = c->request->options.skip_pass, *last = c->request->options.stop_after;
    Function *function = frontend_run(c);
    if (function)
        observe(c, "frontend", function);
    for (size_t i = 0; function && !c->has_failed && i < COUNT_OF(passes); i++) {
        if (skipped && equals(skipped, passes[i].name))
            continue;
        function = passes[i].run(c, function);
        observe(c, passes[i].name, function);
        if (last && equals(last, passes[i].name)) {
            c->program->host = function;
            return;
        }
    }
    if (function && !c->has_failed)
        finish_program(c, function);
}

Program *program_compile(const CompileRequest *request, Diags *diags) {
    Arena own = {0};
    Program *program = NEW(&own, Program);
    program->ir_arena = NEW(&own, Arena);
    program->arena = own;
    Compilation c = {.arena = program->ir_arena,
                     .request = request,
                     .target = request->target,
                     .program = program,
                     .diags = diags};
    if (request->grid.dimensions > 0)
        adopt_grid(&c, request->grid);
    run_passes(&c);
    if (c.has_failed) {
        program_free(program);
        return NULL;
    }
    program->name = program->name ? program->name : "task";
    program->uses_grid = c.uses_threads;
    for (int i = 0; i < program->inputs.count; i++) {
        const Known *known = c.known.items[i];
        program->inputs.items[i].is_pinned = known && known->is_pinned;
        program->inputs.items[i].value = known ? known->value : 0;
    }
    if (!request->target->runs_ir)
        arena_release(program->ir_arena);
    return program;
}

void program_free(Program *program) {
    if (!program)
        return;
    arena_release(program->ir_arena);
    arena_release(&program->arena);
}
