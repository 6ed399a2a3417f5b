#include "compiler/frontend/frontend.h"

State *copy_state(Frontend *f, const State *state) {
    State *copy = COPY_ARRAY(f->arena, state, 1);
    copy->slots.capacity = state->slots.count + 6;
    copy->slots.items = NEW_ARRAY(f->arena, Value, copy->slots.capacity);
    for (int i = 0; i < state->slots.count; i++)
        copy->slots.items[i] = state->slots.items[i];
    copy->objects.items = COPY_ARRAY(f->arena, state->objects.items, state->objects.count);
    copy->objects.capacity = state->objects.count;
    count_steps(f, (state->slots.count + state->objects.count) / 8);
    return copy;
}

Value number_value(Inst *number) {
    return (Value){.number = number};
}

Value ref_value(Frontend *f, Ref ref) {
    return (Value){.refs = COPY_ARRAY(f->arena, &ref, 1), .ref_count = 1};
}

Value null_value(Frontend *f) {
    return ref_value(f, (Ref){.kind = REF_NULL});
}

static Type stack_type(const char *descriptor) {
    return type_widened(type_of_descriptor(descriptor));
}

Value opaque_value(Frontend *f, const char *descriptor) {
    if (!f->c->has_failed && !f->world->knows_only_types)
        refuse(f, E_MISSING, "a value that the kernel needs cannot be read from the JVM");
    if (stack_type(descriptor) == TYPE_VOID)
        return ref_value(f, (Ref){.kind = REF_OPAQUE});
    return number_value(ir_emit(f->b, &(Inst){.op = OP_UNKNOWN, .type = stack_type(descriptor)}));
}

Value zero_value(Frontend *f, const char *descriptor) {
    Type type = stack_type(descriptor);
    return type == TYPE_VOID ? null_value(f) : number_value(ir_const(f->b, type, 0));
}

void push_slot(Frontend *f, Value value) {
    if (f->state)
        PUSH(f->arena, f->state->slots, value);
}

void push(Frontend *f, Value value) {
    push_slot(f, value);
    if (value.ref_count == 0 && value.number && type_size(value.number->type) == 8)
        push_slot(f, (Value){0});
}

void push_number(Frontend *f, Inst *number) {
    push(f, number_value(number));
}

static bool has_slots(Frontend *f, int count) {
    int floor = f->frame ? f->frame->base + f->frame->method->max_locals : 0;
    if (f->state && f->state->slots.count - count < floor)
        bad_bytecode(f, "the stack is empty");
    return f->state && f->state->slots.count - count >= floor;
}

Value *peek(Frontend *f, int depth) {
    return has_slots(f, depth + 1) ? &f->state->slots.items[f->state->slots.count - 1 - depth]
                                   : NEW(f->arena, Value);
}

void drop(Frontend *f, int slots) {
    if (has_slots(f, slots))
        f->state->slots.count -= slots;
}

Inst *pop_number(Frontend *f, Type type) {
    int slots = type_size(type) / 4;
    Value value = *peek(f, slots - 1);
    drop(f, slots);
    if (value.ref_count == 0 && value.number && value.number->type == type)
        return value.number;
    if (f->state)
        bad_bytecode(f, "a number of another type is expected");
    return ir_const(f->b, type, 0);
}

Value pop_ref(Frontend *f) {
    Value value = *peek(f, 0);
    drop(f, 1);
    if (value.ref_count > 0)
        return value;
    if (f->state)
        bad_bytecode(f, "a reference is expected");
    return ref_value(f, (Ref){.kind = REF_OPAQUE});
}

Value pop_typed(Frontend *f, const char *descriptor) {
    Type type = stack_type(descriptor);
    return type == TYPE_VOID ? pop_ref(f) : number_value(pop_number(f, type));
}

Value *pop_arguments(Frontend *f, const char *descriptor, int leading, int *count) {
    LIST(const char *) types = {0};
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip_type(type))
        PUSH(f->arena, types, type);
    *count = leading + types.count;
    Value *values = NEW_ARRAY(f->arena, Value, *count);
    for (int i = types.count - 1; i >= 0; i--)
        values[leading + i] = pop_typed(f, types.items[i]);
    return values;
}

Value new_virtual(Frontend *f, const Shape *shape, Value *fields) {
    if (!f->state)
        return null_value(f);
    count_steps(f, shape->field_count / 8);
    PUSH(f->arena, f->state->objects, (Virtual){shape, fields});
    return ref_value(f, (Ref){.kind = REF_VIRTUAL, .index = f->state->objects.count - 1});
}

const Virtual *virtual_of(const Frontend *f, Ref ref) {
    return ref.kind == REF_VIRTUAL && f->state ? &f->state->objects.items[ref.index] : NULL;
}

bool is_fragment(const Frontend *f, Ref ref) {
    return virtual_of(f, ref) && virtual_of(f, ref)->shape->kind == SHAPE_FRAGMENT;
}

void set_virtual_field(Frontend *f, Ref ref, int index, Value value) {
    Virtual *object = &f->state->objects.items[ref.index];
    object->fields = COPY_ARRAY(f->arena, object->fields, object->shape->field_count);
    object->fields[index] = value;
    count_steps(f, object->shape->field_count / 8);
}

bool same_ref(Ref a, Ref b) {
    return a.kind == b.kind && a.index == b.index && a.memory == b.memory;
}

Inst *is_alternative(Frontend *f, Value value, int index) {
    return value.ref_count == 1 ? ir_bool(f->b, true)
                                : ir_binary_int(f->b, OP_EQ, value.number, index);
}

/* Fragments never change, so one with chosen numbers can stand for two. That keeps an array of them
 * in registers. Returns where it is among `refs`, or `count`. */
static int blend_fragment(Frontend *f, Inst *condition, Ref added, Ref *refs, int count) {
    const Virtual yes = *virtual_of(f, added);
    for (int at = 0; at < count; at++) {
        if (!is_fragment(f, refs[at]) || virtual_of(f, refs[at])->shape != yes.shape)
            continue;
        Value *fields = NEW_ARRAY(f->arena, Value, yes.shape->field_count);
        for (int i = 0; i < yes.shape->field_count; i++)
            fields[i] =
                select_value(f, condition, yes.fields[i], virtual_of(f, refs[at])->fields[i]);
        refs[at] = new_virtual(f, yes.shape, fields).refs[0];
        return at;
    }
    return count;
}

Value select_value(Frontend *f, Inst *condition, Value yes, Value no) {
    if (condition->op == OP_CONST)
        return condition->imm ? yes : no;
    if (no.ref_count == 0)
        return number_value(ir_select(f->b, condition, yes.number, no.number));
    Ref *refs = NEW_ARRAY(f->arena, Ref, no.ref_count + yes.ref_count);
    int count = no.ref_count;
    memcpy(refs, no.refs, (size_t)count * sizeof *refs);
    Inst *chosen = NULL;
    for (int i = 0; i < yes.ref_count; i++) {
        int at = 0;
        while (at < count && !same_ref(refs[at], yes.refs[i]))
            at++;
        if (is_fragment(f, yes.refs[i]))
            at = blend_fragment(f, ir_binary(f->b, OP_AND, condition, is_alternative(f, yes, i)),
                                yes.refs[i], refs, count);
        if (at == count)
            refs[at] = yes.refs[i];
        count = MAX(count, at + 1);
        Inst *index = ir_int(f->b, at);
        chosen = chosen ? ir_select(f->b, is_alternative(f, yes, i), index, chosen) : index;
    }
    count_steps(f, count * yes.ref_count / 8);
    Inst *otherwise = no.ref_count > 1 ? no.number : ir_int(f->b, 0);
    return (Value){count > 1 && chosen ? ir_select(f->b, condition, chosen, otherwise) : NULL, refs,
                   count};
}
