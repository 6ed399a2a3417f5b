#include "checker/kernel.h"

#include "checker/clang.h"
#include "checker/portable.h"
#include "compiler/rules/rules.h"
#include <inttypes.h>

/* One kernel's compilation. */
typedef struct Trial {
    Checker *checker;
    KernelFacts *facts;
    Text ir;
} Trial;

static bool emits_ir(const CheckOptions *options) {
    return options->emit && options->emit->dialect == DIALECT_COUNT;
}

Target checked_target(const CheckOptions *options) {
    const Language *emit = options->emit;
    bool follows_language =
        emit && (options->device == DEVICE_ANY || emit->dialect == DIALECT_METAL);
    Target target = device_target(follows_language ? emit->device : options->device);
    if (emit && !emits_ir(options))
        use_dialect(&target, emit->dialect);
    return target;
}

Checker checker_new(const CheckOptions *options, Findings *findings, Diags *problems) {
    Arena *arena = findings->arena;
    return (Checker){.arena = arena,
                     .options = options,
                     .target = checked_target(options),
                     .findings = findings,
                     .problems = problems,
                     .checked = {.arena = arena},
                     .counted = {.arena = arena},
                     .emitted = {.arena = arena}};
}

Diag *checker_report(Checker *checker, Finding finding, const Position *position,
                     const char *format, ...) {
    va_list args;
    va_start(args, format);
    Diag *diag = report_va(&(Diags){.arena = checker->arena}, finding, position, format, args);
    va_end(args);
    findings_add(checker->findings, diag);
    return diag;
}

static const char *method_key(Arena *arena, const Method *method) {
    return arena_printf(arena, "%p", (const void *)method);
}

bool was_checked(const Checker *checker, const Method *method) {
    return name_table_get(&checker->counted, method_key(checker->arena, method));
}

static int64_t constant_length(const HostValue *value, const Object *object) {
    const HostValue *maker = value->code.opcode == BC_NEWARRAY ? value : value->constructor;
    Bits length;
    if (!maker || object_element(object) == TYPE_VOID ||
        (maker != value && !equals(maker->constant->descriptor, "(I)V")) ||
        host_number(maker->args.items[maker->args.count - 1], &length) != TYPE_I32)
        return -1;
    return MAX((int64_t)length, -1);
}

/* What the call site shows of one argument, whose declared type is `type`. */
static Datum argument(StaticWorld *world, const char *type, const HostValue *value) {
    Datum datum = static_world_value(world, type);
    Bits bits;
    if (type_of_descriptor(type) != TYPE_VOID) {
        bool is_known =
            value && host_number(value, &bits) == type_widened(type_of_descriptor(type));
        return is_known ? (Datum){.bits = bits} : datum;
    }
    if (!value || !datum.object)
        return datum;
    Object object = *datum.object;
    const Object *given =
        value->type && value->type[0] == 'L' ? static_world_value(world, value->type).object : NULL;
    if (given && object.cls && world_is_subtype(&world->world, given->cls, object.cls->name))
        object = *given;
    object.may_be_subclass &= !value->constructor;
    object.length = constant_length(value, &object);
    return (Datum){.object = COPY_ARRAY(world->arena, &object, 1)};
}

/* `key` gets all that the compiler will be told. */
static Datum *arguments(StaticWorld *world, const KernelCall *call, Text *key) {
    const Method *method = call->method;
    int count = argument_count(method);
    Datum *args = NEW_ARRAY(world->arena, Datum, count);
    const char *type = method->descriptor + 1;
    for (int i = 0; i < count; i++) {
        bool is_receiver = i == 0 && !(method->access & ACC_STATIC);
        const HostValue *value = i < call->args.count ? call->args.items[i] : NULL;
        int first = 0;
        while (first < i && (!value || !args[first].object || call->args.items[first] != value))
            first++;
        args[i] = argument(
            world, is_receiver ? arena_printf(world->arena, "L%s;", method->owner->name) : type,
            value);
        args[i] = args[i].object && first < i ? args[first] : args[i];
        type = is_receiver ? type : descriptor_skip_type(type);
        const Object *object = args[i].object;
        text_printf(key, " %d %d %" PRIx64 " %p", first, args[i].is_unknown,
                    object ? (Bits)object->length : args[i].bits,
                    object ? (void *)object->cls : NULL);
    }
    return args;
}

static bool is_thread_id(const Inst *inst) {
    return ir_is_id_in_group(inst) || inst->op == OP_GROUP_ID;
}

static void inspect(const CompileRequest *request, const char *pass, const Function *function,
                    Diags *diags) {
    Trial *trial = request->context;
    const CheckOptions *options = trial->checker->options;
    if (equals(pass, "tidy-unrolled")) {
        trial->facts->needs_grid = ir_find_in(function->body, is_thread_id) &&
                                   !ir_find_in(function->body, ir_is_parallel_loop);
        rule_index_ranges(function, diags);
        rule_threads(function, diags);
        if (options->speed_notes)
            rule_double_arithmetic(function, diags);
    }
    if (options->portable && equals(pass, "parallel"))
        rule_one_reduction_a_loop(function, diags);
    if (options->speed_notes && equals(pass, "partition"))
        rule_speed(function, request->target, diags);
    if (emits_ir(options) && equals(pass, "final"))
        ir_print(&trial->ir, function);
}

static void note_buffers(const Program *program, KernelFacts *facts) {
    for (int i = 0; i < program->buffers.count; i++) {
        const ProgramBuffer *buffer = &program->buffers.items[i];
        if (buffer->kind != BUFFER_ARRAY)
            continue;
        const Input *root = &program->inputs.items[buffer->input];
        while (root->parent >= 0)
            root = &program->inputs.items[root->parent];
        if (root->kind == INPUT_ARGUMENT) {
            facts->is_read[root->index] |= buffer->is_read;
            facts->is_written[root->index] |= buffer->is_written;
        }
    }
}

static void keep_findings(Checker *checker, const KernelCall *call, const Diags *diags) {
    for (int i = 0; i < diags->list.count; i++) {
        Diag *diag = diags->list.items[i];
        if (!diag->code && diag->severity == SEVERITY_ERROR)
            diag_error(checker->problems, "%s: `%s` cannot be checked: %s",
                       class_origin(call->method->owner), call->method->name, diag->message);
        /* Only what is made a task has to be void. */
        if (!diag->code || (!call->site && diag->code == finding_code(E_RETURNS_VALUE)))
            continue;
        if (diag->chain.count == 0)
            diag_locate(checker->arena, diag, &(Position){.method = call->method});
        diag_locate(checker->arena, diag, call->site);
        findings_add(checker->findings, diag);
    }
}

static void compile(Checker *checker, StaticWorld *world, const KernelCall *call, const Datum *args,
                    KernelFacts *facts) {
    const CheckOptions *options = checker->options;
    Trial trial = {.checker = checker, .facts = facts, .ir = {.arena = world->arena}};
    TaskCall task = {
        .method = call->method, .args = args, .arg_count = argument_count(call->method)};
    CompileRequest request = {.world = &world->world,
                              .target = &checker->target,
                              .tasks = &task,
                              .task_count = 1,
                              .inspect = inspect,
                              .context = &trial};
    Diags diags = {.arena = checker->arena};
    Program *program = program_compile(&request, &diags);
    facts->is_compiled = program;
    if (options->portable)
        check_portable(&world->world, call->method, facts->is_compiled, &diags);
    const char *errors = program && options->clang
                             ? clang_errors(options->clang, checker->arena, program->source)
                             : NULL;
    if (errors)
        report(&diags, E_UNSUPPORTED, &(Position){.method = call->method},
               "Clang rejects the generated source, which is Gyre's fault:\n%s", errors);
    keep_findings(checker, call, &diags);
    if (!program)
        return;
    note_buffers(program, facts);
    const char *code = emits_ir(options) ? text_string(&trial.ir) : program->source;
    if (options->emit && name_table_add(&checker->checked, code))
        text_printf(&checker->emitted, "%s\n", code);
    program_free(program);
}

static bool is_chosen(const Checker *checker, Arena *scratch, const Method *method) {
    const char *only = checker->options->only;
    if (checker->options->only_method)
        return method == checker->options->only_method;
    return !only ||
           strstr(arena_printf(scratch, "%s.%s", class_java_name(scratch, method->owner->name),
                               method->name),
                  only);
}

static void count_kernel(Checker *checker, Arena *scratch, const Method *method) {
    checker->kernel_count += name_table_add(&checker->counted, method_key(scratch, method));
    if (method->code_length > 0 && method->lines.count == 0 &&
        name_table_add(&checker->counted, method->owner->name))
        checker_report(checker, E_NO_DEBUG_INFO, &(Position){.method = method},
                       "`%s` has no debug information, so its findings have no lines",
                       simple_name(method->owner->name));
}

const KernelFacts *check_kernel(Checker *checker, const KernelCall *call) {
    Arena scratch = {0};
    StaticWorld world;
    static_world_init(&world, &scratch, checker->findings->classes, checker->options->assertions);
    Text key = {.arena = &scratch};
    text_puts(&key, method_key(&scratch, call->method));
    const Datum *args = arguments(&world, call, &key);
    void **slot = name_table_slot(&checker->checked, text_string(&key));
    if (!*slot) {
        KernelFacts *facts = *slot = NEW(checker->arena, KernelFacts);
        facts->is_read = NEW_ARRAY(checker->arena, bool, argument_count(call->method));
        facts->is_written = NEW_ARRAY(checker->arena, bool, argument_count(call->method));
        if (checker->options->only_lists) {
            if (name_table_add(&checker->counted, method_key(&scratch, call->method)))
                PUSH(checker->arena, checker->kernels, call->method);
        } else if (is_chosen(checker, &scratch, call->method)) {
            int first_finding = checker->findings->list.count;
            count_kernel(checker, &scratch, call->method);
            compile(checker, &world, call, args, facts);
            if (checker->observe)
                checker->observe(checker, call, first_finding);
        }
    }
    arena_release(&scratch);
    return *slot;
}
