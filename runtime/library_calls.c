/* Turning a library task into a step. Whatever is wrong with it is found here, before any launch.
 */
#include "runtime/deep_stack.h"
#include "runtime/library_steps.h"

#define CUBLAS_OPTIONS "uk/ac/manchester/tornado/cublas/CuBlasOptions"

bool library_call_fail(Plan *plan, const Task *task, int first) {
    Diags *diags = plan_diags(plan);
    Diags own = {diags->arena, {diags->list.items + first, diags->list.count - first, 0}};
    const char *cause = own.list.count > 0 ? own.list.items[0]->message : "it failed";
    return call_fail(plan->call,
                     driver_ran_out_of_memory(&own) ? "TornadoOutOfMemoryException"
                                                    : "TornadoRuntimeException",
                     "Task %s calls %s of the library %s: %s", task->name, task->library->function,
                     task->library->library, cause);
}

static Datum read_named(Draft *draft, const Object *object, const char *name) {
    World *world = &draft->world.world;
    const Field *field = object && object->cls ? class_field(object->cls, name) : NULL;
    return field ? world->read_field(world, object, field) : (Datum){0};
}

static LibraryArg read_arg(Draft *draft, const Object *object) {
    if (!object || !object->cls)
        return (LibraryArg){.type = object ? "a Java array" : "null"};
    const char *name = object->cls->name, *slash = strrchr(name, '/');
    bool is_box = starts_with(name, "java/lang/");
    bool is_known = is_box || starts_with(name, API_PACKAGE);
    return (LibraryArg){
        .type = is_known ? slash + 1
                         : arena_printf(plan_diags(draft->plan)->arena, "the class %s", name),
        .bits = is_box ? read_named(draft, object, "value").bits : 0,
        .length = object->length};
}

static bool read_tuning(Draft *draft, const Object *options, LibraryTuning *tuning) {
    if (options && !(options->cls && equals(options->cls->name, CUBLAS_OPTIONS)))
        return diag_error(plan_diags(draft->plan), "its tuning is no CuBlasOptions");
    const Object *mode = read_named(draft, options, "mathMode").object;
    *tuning = (LibraryTuning){(int)read_named(draft, mode, "value").bits,
                              (int64_t)read_named(draft, options, "workspaceBytes").bits};
    return true;
}

static bool describe(Draft *draft, const Task *task, const TaskCall *given, LibraryCall *call) {
    Diags *diags = plan_diags(draft->plan);
    const LibraryFunction *function =
        library_function(task->library->library, task->library->function);
    if (!function)
        return diag_error(diags, "Gyre has no such function");
    int count = given->arg_count - 1;
    LibraryArg *args = NEW_ARRAY(diags->arena, LibraryArg, count);
    for (int i = 0; i < count; i++)
        args[i] = read_arg(draft, given->args[i].object);
    LibraryTuning tuning = {0};
    if (!read_tuning(draft, given->args[count].object, &tuning) ||
        !library_describe(function, args, count, tuning, call, diags))
        return false;
    return device_runs_libraries(task->device) ||
           diag_error(diags, "it needs the CUDA or PTX back end, but its device is %s on %s",
                      task->device->name, backend_load(task->device->backend)->name);
}

static int use_of(Draft *draft, Step *step, const Object *array, const char *name) {
    Item *item = item_for_object(draft->plan, array);
    item->name = item->name ? item->name : name;
    Use *use = step_use(step, draft_slot(draft, item));
    use = use ? use : draft_add_use(draft, step, item, (ProgramBuffer){0});
    return (int)(use - step->uses.items);
}

static void add_uses(Draft *draft, Step *step, const TaskCall *given) {
    LibraryStep *library = step->library;
    const LibraryCall *call = &library->call;
    for (int role = OPERAND_OUTPUT; role >= 0; role--) {
        const LibraryOperand *operand = &call->operands[role];
        if (!operand->name)
            continue;
        int use = use_of(draft, step, given->args[operand->arg].object, operand->name);
        library->arrays[role] = library->given[role] = use;
        if (role == OPERAND_OUTPUT)
            continue;
        step->uses.items[use].access.is_read = true;
        if (operand->is_destroyed || use == library->arrays[OPERAND_OUTPUT]) {
            library->given[role] = step->uses.count;
            draft_add_use(draft, step, NULL,
                          (ProgramBuffer){.scratch_bytes = (int64_t)operand->bytes});
        }
    }
    ProgramBuffer *output = &step->uses.items[library->arrays[OPERAND_OUTPUT]].access;
    output->is_written = true;
    output->is_read |= call->reads_output;
    output->is_overwritten = call->fills_output && !output->is_read;
}

Step *draft_library_call(Draft *draft, int task, bool may_follow_fault) {
    Step *step = draft_new_step(draft, STEP_LIBRARY, task, 1);
    step->library = NEW(&draft->schedule->arena, LibraryStep);
    step->library->may_follow_fault = may_follow_fault;
    int first_error = plan_diags(draft->plan)->list.count;
    if (!describe(draft, step->tasks, &draft->calls[task], &step->library->call)) {
        draft->is_void = library_call_fail(draft->plan, step->tasks, first_error);
        return NULL;
    }
    add_uses(draft, step, &draft->calls[task]);
    return step;
}

typedef struct Preparation {
    LibrarySession *session;
    LibraryStep *step;
    Diags *diags;
} Preparation;

static void prepare(void *data) {
    Preparation *job = data;
    job->step->routine = routine_prepare(job->session, &job->step->call, job->diags);
}

bool draft_library_routines(Draft *draft) {
    Diags *diags = plan_diags(draft->plan);
    int first_error = diags->list.count;
    for (int i = 0; i < draft->schedule->steps.count; i++) {
        Step *step = draft->schedule->steps.items[i];
        if (step->kind != STEP_LIBRARY)
            continue;
        Lane *lane = plan_lane(draft->plan, step->device, step->lane);
        if (lane && !lane->libraries)
            lane->libraries = library_session_open(step->device, diags);
        Preparation job = {lane ? lane->libraries : NULL, step->library, diags};
        if (!job.session || !deep_stack_run(prepare, &job, diags) || !step->library->routine)
            return draft->is_void = library_call_fail(draft->plan, step->tasks, first_error);
    }
    return true;
}
