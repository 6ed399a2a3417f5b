#include "dyntest/inference/outline.h"

#include "dyntest/execution/instance.h"
#include "dyntest/execution/java.h"

const Slot *slot_of_input(const Subject *s, const Program *program, int index) {
    const Input *input = &program->inputs.items[index];
    if (input->kind == INPUT_ARGUMENT)
        return s->args.items[input->index];
    const Slot *parent = input->parent < 0 ? NULL : slot_of_input(s, program, input->parent);
    /* A boxed number's field is the number. */
    if (!parent || parent->kind == SLOT_NUMBER)
        return parent;
    for (int i = 0; i < parent->parts.count; i++)
        if (parent->parts.items[i]->field == input->field)
            return parent->parts.items[i];
    return NULL;
}

const Slot *slot_of_param(const Outline *outline, const Inst *value) {
    return value->op == OP_PARAM && (int)value->imm >= 0 ? outline->origins[value->imm].slot : NULL;
}

static bool find_origin(Subject *s, Instance *instance, int index, Datum datum, Diags *diags) {
    const Input *input = &s->outline->program->inputs.items[index];
    const Slot *slot = slot_of_input(s, s->outline->program, index);
    Provenance *origin = &s->outline->origins[index];
    if (slot && slot->kind == SLOT_UNKNOWN)
        return refuse_slot(slot, diags);
    if (input->is_null && input->parent < 0 && input->field)
        return diag_error(diags,
                          "the static field `%s` is null: name the method that sets it with "
                          "--setup Class#method",
                          input->name);
    origin->slot = slot && (slot->value || slot->content) ? slot : NULL;
    origin->fixed = datum.object ? (Bits)datum.object->length : datum.bits;
    if (!origin->slot && datum.object && object_element(datum.object) != TYPE_VOID) {
        char *bytes = arena_alloc(&s->outline->program->arena, 1, array_bytes(datum.object));
        array_read(instance->subject->call, datum.object, bytes);
        origin->bytes = bytes;
    }
    return true;
}

static void note_thread_axis(Subject *s, const Inst *inst) {
    bool is_collective =
        ir_is_collective(inst) || (inst->array && inst->array->space == SPACE_LOCAL);
    int axes = op_is(inst->op, OP_THREAD) ? (int)inst->imm + 1 : is_collective;
    s->dimensions = MAX(s->dimensions, axes);
    if (ir_is_id_in_group(inst) || inst->op == OP_GROUP_SIZE)
        s->outline->group_axes = MAX(s->outline->group_axes, axes);
}

static bool involves_subgroup(const Inst *inst) {
    return inst->op == OP_SHUFFLE || inst->op == OP_LANE;
}

static void survey(Subject *s, Outline *outline) {
    outline->has_subgroups = ir_find_in(outline->function->body, involves_subgroup);
    const int *use_counts = ir_count_uses(outline->function);
    FOR_EACH_NESTED (inst, outline->function->body) {
        const Array *array = inst->array;
        bool is_atomic = inst->op == OP_ATOMIC_ADD || inst->op == OP_ATOMIC_CAS;
        note_thread_axis(s, inst);
        outline->is_inexact |= op_is(inst->op, OP_APPROXIMATE) || (inst->op == OP_ADD && inst->imm);
        if (!array)
            continue;
        outline->array_count = MAX(outline->array_count, array->id + 1);
        outline->has_local_memory |= array->space == SPACE_LOCAL;
        outline->reorders_floats |=
            (array->is_reduce || is_atomic) && type_is_float(array->element);
        outline->is_inexact |= outline->reorders_floats || (is_atomic && use_counts[inst->id] > 0);
    }
}

static void give_bit(Variable *variable, Mask *next) {
    if (variable && !variable->bit) {
        variable->bit = *next;
        *next <<= 1;
    }
}

/* A mask has room for 62 variables. Any after those count as plain data. */
static void give_bits(Subject *s) {
    Mask next = FIRST_VARIABLE_BIT;
    for (int axis = 0; axis < 3; axis++) {
        give_bit(s->threads[axis], &next);
        give_bit(s->group[axis], &next);
    }
    for (int i = 0; i < s->outline->program->inputs.count; i++) {
        const Slot *slot = s->outline->origins[i].slot;
        if (!slot)
            continue;
        give_bit(slot->value, &next);
        give_bit(slot->content, &next);
        for (int part = 0; !slot->value && part < slot->parent->parts.count; part++)
            give_bit(slot->parent->parts.items[part]->value, &next);
    }
}

static bool answer(LiveWorld *world, Location location, Datum *datum) {
    /* The runtime hides why a static field cannot be read. */
    if (!location.holder)
        java_class(world->call, location.field->owner->name);
    if (location.field || live_datum(world, location.holder).object->length >= 0)
        return false;
    *datum = live_datum(world, JNI(world->call, GetObjectArrayElement, location.holder, 0));
    return true;
}

static bool comes_from_stand_in(const Inst *value, int depth) {
    if (value->position &&
        ends_with(value->position->method->owner->name, "/dyntest/internal/StandIns"))
        return true;
    for (int i = 0; depth > 0 && op_is(value->op, OP_PURE) && i < value->arg_count; i++)
        if (comes_from_stand_in(value->args[i], depth - 1))
            return true;
    return false;
}

static const Slot *find_lambda(Slot *const *slots, int count) {
    const Slot *found = NULL;
    for (int i = 0; !found && i < count; i++)
        found = slots[i]->kind == SLOT_LAMBDA
                    ? slots[i]
                    : find_lambda(slots[i]->parts.items, slots[i]->parts.count);
    return found;
}

/* A made-up function that gives indices would be to blame for any race. */
static bool has_own_indices(const Subject *s, Diags *diags) {
    FOR_EACH_NESTED (inst, s->outline->function->body)
        if (inst->op == OP_CHECK_INDEX && comes_from_stand_in(inst->args[0], 2))
            return refuse_slot(find_lambda(s->args.items, s->args.count), diags);
    return true;
}

static bool compile(Subject *s, Instance *instance, Diags *diags) {
    Outline *outline = s->outline;
    Datum *values;
    /* The grid is what has to be found, so local arrays that it sizes get a stand-in length. */
    instance->grid = (Grid){0};
    instance->world.world.knows_only_types = true;
    instance->world.recall = answer;
    /* So is the number of rows. While that is unknown, the first row stands for all. */
    for (int i = 0; i < instance->row_holders.count; i++)
        live_object(live_datum(&instance->world, instance->row_holders.items[i]).object)
            ->object.length = -1;
    outline->program = instance_compile(instance, BEFORE_SCHEDULING, &values, diags);
    if (!outline->program)
        return false;
    outline->function = outline->program->host;
    outline->origins = NEW_ARRAY(s->arena, Provenance, outline->program->inputs.count);
    for (int i = 0; i < outline->program->inputs.count; i++)
        if (!find_origin(s, instance, i, values[i], diags))
            return false;
    return has_own_indices(s, diags);
}

bool outline_build(Subject *s, const Case *sample, Diags *diags) {
    Outline *outline = NEW(s->arena, Outline);
    outline->sample = *sample;
    if (s->outline)
        program_free(s->outline->program);
    s->outline = outline;
    Instance instance;
    bool is_compiled =
        instance_open(&instance, s, &outline->sample) && compile(s, &instance, diags);
    instance_close(&instance);
    if (!is_compiled)
        return false;
    survey(s, outline);
    give_bits(s);
    trace_influences(s);
    return true;
}
