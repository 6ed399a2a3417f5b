#include "compiler/frontend/frontend.h"

enum { MAX_ATTEMPTS = 64 };

void refuse(Frontend *f, Finding finding, const char *format, ...) {
    if (f->is_stopped)
        return;
    va_list args;
    va_start(args, format);
    report_va(f->c->diags, finding, f->b->position, format, args);
    va_end(args);
    f->c->has_failed = true;
}

void give_up(Frontend *f, Finding finding, const char *format, ...) {
    va_list args;
    va_start(args, format);
    refuse(f, finding, "%s", arena_vprintf(f->arena, format, args));
    va_end(args);
    f->is_stopped = true;
}

void bad_bytecode(Frontend *f, const char *problem) {
    give_up(f, E_BYTECODE, "this bytecode is not valid: %s", problem);
}

void count_steps(Frontend *f, int steps) {
    f->steps += steps;
    if (f->steps > MAX_STEPS)
        give_up(f, E_TOO_LARGE, "the kernel passes %d instructions once its calls are inlined",
                MAX_STEPS);
}

bool is_user_method(const Method *method) {
    return class_is_users(method->owner);
}

const ClassFile *resolve_class(Frontend *f, const ClassFile *from, const char *name) {
    /* A hidden class cannot be found by its name, even from itself. */
    const ClassFile *cls =
        equals(name, from->name) ? from : f->world->find_class(f->world, from, name);
    if (!cls)
        refuse(f, E_MISSING, "class `%s` cannot be found", name);
    return cls;
}

const ClassFile *find_class(Frontend *f, const char *name) {
    return resolve_class(f, f->frame->method->owner, name);
}

const Constant *expect_constant(Frontend *f, int index, ConstantTag tag, ConstantTag other_tag) {
    const Constant *entry = class_constant(f->frame->method->owner, index);
    if (entry && (entry->tag == tag || entry->tag == other_tag))
        return entry;
    bad_bytecode(f, "an instruction names the wrong kind of constant");
    return NULL;
}

static void run_task(Frontend *f) {
    const TaskCall *task = &f->c->request->tasks[f->task];
    const Method *method = task->method;
    Position entry = {.method = method};
    f->b->position = &entry;
    f->state = NEW(f->arena, State);
    int index = 0;
    if (!(method->access & ACC_STATIC))
        push(f, argument_value(f, index++, "L"));
    for (const char *type = method->descriptor + 1; *type != ')' && index < task->arg_count;
         type = descriptor_skip_type(type))
        push(f, argument_value(f, index++, type));
    f->b->position = NULL;
    inline_method(f, method);
}

Function *frontend_run(Compilation *c) {
    Lessons lessons = {0};
    int reported = c->diags->list.count;
    for (int attempt = 1;; attempt++) {
        Frontend f = {.c = c, .arena = c->arena, .world = c->request->world, .lessons = &lessons};
        f.b = ir_new_builder(c->arena, "task");
        f.b->is_discovering = true;
        for (; f.task < c->request->task_count && !f.is_stopped && !ir_is_unreachable(f.b);
             f.task++)
            run_task(&f);
        ir_return(f.b);
        if (!f.must_restart && f.shares_tiles && (c->has_failed || !lanes_agree_on_tiles(&f)))
            f.must_restart = lessons.keeps_whole_tiles = true;
        if (!f.must_restart && !c->has_failed && writes_source_of_copy(f.b->function))
            f.must_restart = lessons.copies_at_once = true;
        if (!f.must_restart) {
            f.b->function->name = c->program->name ? c->program->name : "task";
            return c->has_failed ? NULL : f.b->function;
        }
        c->diags->list.count = reported;
        c->program->inputs.count = c->known.count = c->arrays.count = 0;
        c->has_failed = false;
        if (attempt == MAX_ATTEMPTS) {
            complain(c, E_TOO_LARGE, NULL, "the kernel writes more than %d fields", MAX_ATTEMPTS);
            return NULL;
        }
    }
}
