/* Java arrays: those given to the task, those in local or private memory, and those held as values.
 */
#include "compiler/analysis/evaluate.h"
#include "compiler/frontend/frontend.h"

enum {
    MAX_SMALL_ARRAY = 4,
    /* The checker may know that a size is fixed at launch without knowing the size. */
    STAND_IN_LENGTH = 16,
};

static const char *const element_types[] = {"I", "J", "F", "D", "L", "B", "C", "S"};

bool elements_of(Frontend *f, Ref ref, Elements *elements) {
    const Memory *native = private_native_array(f, ref);
    if (native) {
        *elements = (Elements){native->parts[0], native->length, FAULT_NATIVE_INDEX};
        return true;
    }
    if (ref.kind == REF_MEMORY && !ref.memory->element_class) {
        *elements = (Elements){ref.memory->parts[0], ref.memory->length, FAULT_ARRAY_INDEX};
        return true;
    }
    const Source *source = ref.kind == REF_INPUT ? &f->sources.items[ref.index] : NULL;
    if (!source || !source->array)
        return false;
    *elements = (Elements){source->array, source->param,
                           source->object->cls ? FAULT_NATIVE_INDEX : FAULT_ARRAY_INDEX};
    return true;
}

Inst *element_index(Frontend *f, const Elements *elements, Inst *index) {
    /* The checker takes a @Reduce array to have its element. */
    if (f->world->knows_only_types && elements->array->is_reduce && ir_is_const(index, 0))
        return index;
    return checked_index(f, index, elements->length, elements->fault, elements->array->name);
}

const char *array_type(const Frontend *f, Ref ref) {
    const Virtual *object = virtual_of(f, ref);
    return ref.kind == REF_INPUT    ? f->sources.items[ref.index].object->descriptor
           : ref.kind == REF_MEMORY ? ref.memory->descriptor
           : object && (object->shape->kind == SHAPE_ARRAY || is_fragment(f, ref))
               ? object->shape->descriptor
               : NULL;
}

/* Returns -1 after an error. `length` becomes the value that stands for the size from now on. */
static int64_t fixed_length(Frontend *f, Inst **length) {
    Bits value = 0;
    Certainty certainty = evaluate_at_launch(*length, true, &value);
    if (certainty == FIXED_BUT_UNKNOWN && f->world->knows_only_types) {
        Bits stand_in = (Bits)(PARAM_GLOBAL_SIZE - ++f->c->extra_params);
        *length = ir_emit(f->b, &(Inst){.op = OP_PARAM, .type = TYPE_I32, .imm = stand_in});
        return STAND_IN_LENGTH;
    }
    if (certainty != KNOWN)
        refuse(f, E_UNKNOWN_SIZE, "the length of this array is not known until the kernel runs");
    else if ((int64_t)value < 0 || (int64_t)value > MAX_PRIVATE_BYTES / 8)
        refuse(f, E_DEVICE_LIMIT, "a kernel cannot make an array of length %d", (int)value);
    else {
        Inst *constant = ir_int(f->b, (int64_t)value);
        /* The number is in the source already, and as a constant it lets loops over the array
         * unroll. */
        if ((*length)->op == OP_PARAM)
            (*length)->replacement = constant;
        *length = constant;
        return (int64_t)value;
    }
    return -1;
}

Value new_memory(Frontend *f, const char *descriptor, Space space, Inst *length) {
    int64_t count = fixed_length(f, &length);
    Memory *memory = NEW(f->arena, Memory);
    *memory = (Memory){.descriptor = descriptor, .length = length};
    const Shape *shape = NULL;
    if (descriptor[1] == 'L') {
        memory->element_class =
            find_class(f, arena_strndup(f->arena, descriptor + 2, strlen(descriptor) - 3));
        shape = memory->element_class ? instance_shape(f, memory->element_class) : NULL;
    }
    if (count < 0 || (descriptor[1] == 'L' && (!shape || !shape->fields)))
        return opaque_value(f, "L");
    int parts = shape ? shape->field_count : 1;
    memory->parts = NEW_ARRAY(f->arena, Array *, parts);
    for (int i = 0; i < parts; i++) {
        Type element = type_of_descriptor(shape ? shape->fields[i]->descriptor : descriptor + 1);
        if (element == TYPE_VOID)
            return opaque_value(f, "L");
        memory->parts[i] = new_array(f->c, NULL, element, space, count);
        if (space == SPACE_PRIVATE)
            ir_access(f->b, OP_NEW_ARRAY, memory->parts[i], NULL, 0);
    }
    return ref_value(f, (Ref){.kind = REF_MEMORY, .memory = memory});
}

static Value new_virtual_array(Frontend *f, const char *descriptor, Value *elements, int count) {
    Shape shape = {.kind = SHAPE_ARRAY, .descriptor = descriptor, .field_count = count};
    return new_virtual(f, COPY_ARRAY(f->arena, &shape, 1), elements);
}

Value new_java_array(Frontend *f, const char *descriptor, Inst *const *lengths, int dimensions) {
    const uint8_t *site = f->frame->method->code + f->frame->pc;
    Inst *length = lengths[0];
    int64_t count = fixed_length(f, &length);
    if (count < 0)
        return opaque_value(f, "L");
    bool as_values = count <= MAX_SMALL_ARRAY || type_of_descriptor(descriptor + 1) == TYPE_VOID;
    for (int i = 0; i < f->lessons->virtual_sites.count; i++)
        as_values |= f->lessons->virtual_sites.items[i] == site;
    if (!as_values) {
        Value array = new_memory(f, descriptor, SPACE_PRIVATE, lengths[0]);
        if (array.refs[0].memory)
            ((Memory *)array.refs[0].memory)->site = site;
        return array;
    }
    if (count > MAX_CHOICES) {
        refuse(f, E_TOO_LARGE, "a kernel cannot make an array of over %d objects", MAX_CHOICES);
        return opaque_value(f, "L");
    }
    Value *elements = NEW_ARRAY(f->arena, Value, count);
    count_steps(f, (int)count);
    for (int i = 0; i < count; i++)
        elements[i] = dimensions > 1 && !f->is_stopped
                          ? new_java_array(f, descriptor + 1, lengths + 1, dimensions - 1)
                          : zero_value(f, descriptor + 1);
    return new_virtual_array(f, descriptor, elements, (int)count);
}

/* An operand's fields are words of packed elements. */
static bool hides_elements(Frontend *f, Ref ref) {
    bool hides = is_fragment(f, ref) && array_type(f, ref) && !strchr("FI", array_type(f, ref)[1]);
    if (hides)
        refuse(f, E_UNSUPPORTED, "only the `mma` methods can look into an operand's fragment");
    return hides;
}

static Inst *length_of(Frontend *f, Ref ref) {
    if (hides_elements(f, ref))
        return opaque_value(f, "I").number;
    if (!array_type(f, ref)) {
        if (ref.kind != REF_OPAQUE)
            bad_bytecode(f, "an array is expected");
        return opaque_value(f, "I").number;
    }
    return ref.kind == REF_INPUT    ? f->sources.items[ref.index].param
           : ref.kind == REF_MEMORY ? ref.memory->length
                                    : ir_int(f->b, virtual_of(f, ref)->shape->field_count);
}

void array_length(Frontend *f, const void *unused) {
    (void)unused;
    push_number(f, length_of(f, pop_ref(f).refs[0]));
}

/* Whether the reference is an array that the instruction may access. */
static bool has_elements(Frontend *f, Ref ref, const char *type) {
    const char *descriptor = array_type(f, ref);
    bool fits = descriptor && type_of_descriptor(descriptor + 1) == type_of_descriptor(type);
    if (!fits && ref.kind != REF_OPAQUE)
        bad_bytecode(f, "an array of another type is expected");
    return fits && !hides_elements(f, ref);
}

static Value element_at(Frontend *f, Ref ref, int index) {
    return ref.kind == REF_INPUT ? read_input_element(f, ref.index, index)
                                 : virtual_of(f, ref)->fields[index];
}

/* For arrays whose elements are held one by one: a choice among them all. */
static Value choose_element(Frontend *f, Ref ref, Inst *index, const char *type) {
    int64_t count = ref.kind == REF_INPUT ? pinned_length(f, ref.index)
                                          : virtual_of(f, ref)->shape->field_count;
    if (count < 0) {
        index = checked_index(f, index, length_of(f, ref), FAULT_ARRAY_INDEX, NULL);
        return type_of_descriptor(type) == TYPE_VOID
                   ? element_at(f, ref, index->op == OP_CONST ? (int)index->imm : ANY_ELEMENT)
                   : opaque_value(f, type);
    }
    index = checked_index(f, index, ir_int(f->b, count), FAULT_ARRAY_INDEX, NULL);
    if (count == 0)
        return zero_value(f, type);
    if (index->op == OP_CONST)
        return element_at(f, ref, index->imm < (Bits)count ? (int)index->imm : 0);
    if (count > MAX_CHOICES) {
        refuse(f, E_TOO_LARGE, "a kernel cannot index an array of over %d objects", MAX_CHOICES);
        return opaque_value(f, type);
    }
    count_steps(f, (int)count);
    Value chosen = element_at(f, ref, 0);
    for (int i = 1; i < count; i++)
        chosen =
            select_value(f, ir_binary_int(f->b, OP_EQ, index, i), element_at(f, ref, i), chosen);
    return chosen;
}

static bool is_compilers_table(const Frontend *f, Ref ref) {
    const Field *field =
        ref.kind == REF_INPUT ? f->c->program->inputs.items[ref.index].field : NULL;
    return field && field->access & ACC_SYNTHETIC && field->access & ACC_STATIC &&
           f->sources.items[ref.index].object->length <= MAX_CHOICES;
}

static Value load_packed(Frontend *f, const Memory *memory, Inst *index) {
    const Shape *shape = instance_shape(f, memory->element_class);
    Value *fields = NEW_ARRAY(f->arena, Value, shape->field_count);
    index = checked_index(f, index, memory->length, FAULT_ARRAY_INDEX, memory->parts[0]->name);
    for (int i = 0; i < shape->field_count; i++)
        fields[i] = number_value(ir_load(f->b, memory->parts[i], index));
    return new_virtual(f, shape, fields);
}

void load_element(Frontend *f, const void *code) {
    const char *type = element_types[((const Bytecode *)code)->opcode - BC_IALOAD];
    Inst *index = pop_number(f, TYPE_I32);
    Ref ref = pop_ref(f).refs[0];
    Elements elements;
    if (!has_elements(f, ref, type))
        push(f, opaque_value(f, type));
    else if (elements_of(f, ref, &elements) && !is_compilers_table(f, ref))
        push_number(f, ir_load(f->b, elements.array, element_index(f, &elements, index)));
    else if (ref.kind == REF_MEMORY)
        push(f, load_packed(f, ref.memory, index));
    else
        push(f, choose_element(f, ref, index, type));
}

static void store_packed(Frontend *f, const void *context) {
    const Memory *memory = context;
    const Shape *shape = instance_shape(f, memory->element_class);
    Ref object = pop_ref(f).refs[0];
    Inst *index = checked_index(f, pop_number(f, TYPE_I32), memory->length, FAULT_ARRAY_INDEX,
                                memory->parts[0]->name);
    for (int i = 0; class_of(f, object) == shape->cls && i < shape->field_count; i++) {
        Value field = object.kind == REF_INPUT ? read_input_field(f, object.index, shape->fields[i])
                                               : virtual_of(f, object)->fields[i];
        ir_store(f->b, memory->parts[i], index, field.number);
    }
}

static void store_in_values(Frontend *f, Ref ref, Inst *index, Value value) {
    Virtual *array = &f->state->objects.items[ref.index];
    int count = array->shape->field_count;
    Type element = type_of_descriptor(array->shape->descriptor + 1);
    if (element == TYPE_I8 || element == TYPE_I16)
        value.number = ir_unary(f->b, element == TYPE_I8 ? OP_TO_BYTE : OP_TO_SHORT, value.number);
    if (element == TYPE_U16)
        value.number = ir_binary_int(f->b, OP_AND, value.number, 0xffff);
    index = checked_index(f, index, ir_int(f->b, count), FAULT_ARRAY_INDEX, NULL);
    array->fields = COPY_ARRAY(f->arena, array->fields, count);
    count_steps(f, index->op == OP_CONST ? count / 8 : count);
    for (int i = 0; i < count; i++)
        if (index->op != OP_CONST || ir_is_const(index, i))
            array->fields[i] =
                select_value(f, ir_binary_int(f->b, OP_EQ, index, i), value, array->fields[i]);
}

void store_element(Frontend *f, const void *code) {
    const char *type = element_types[((const Bytecode *)code)->opcode - BC_IASTORE];
    Value value = pop_typed(f, type);
    Inst *index = pop_number(f, TYPE_I32);
    Ref ref = pop_ref(f).refs[0];
    Elements elements;
    if (!has_elements(f, ref, type) || f->is_stopped)
        return;
    if (elements_of(f, ref, &elements)) {
        ir_store(f->b, elements.array, element_index(f, &elements, index), value.number);
    } else if (ref.kind == REF_MEMORY) {
        push_number(f, index);
        push(f, value);
        for_each_object(f, 0, store_packed, ref.memory);
    } else if (is_fragment(f, ref)) {
        refuse(f, E_UNSUPPORTED, "a fragment cannot be changed, but its `clone()` can");
    } else if (ref.kind == REF_VIRTUAL) {
        store_in_values(f, ref, index, value);
    } else {
        refuse(f, E_ESCAPE, "an object is stored in an array that outlives the task");
    }
}

static int element_kind(const char *descriptor) {
    int kind = 0;
    while (kind < 7 &&
           type_of_descriptor(element_types[kind]) != type_of_descriptor(descriptor + 1))
        kind++;
    return kind;
}

/* The stack holds arraycopy's five arguments. Virtual objects are found there again each time,
 * since a merge renumbers them. */
static void copy_one_by_one(Frontend *f, int kind, int count) {
    Inst *from = peek(f, 3)->number, *to = peek(f, 1)->number;
    int slots = slots_of(element_types[kind]);
    for (int i = 0; i < count; i++) {
        push(f, *peek(f, 4 + i * slots));
        push_number(f, ir_binary_int(f->b, OP_ADD, from, i));
        for_each_object(f, 1, load_element, &(Bytecode){.opcode = BC_IALOAD + kind});
    }
    for (int i = count - 1; i >= 0; i--) {
        Value element = pop_typed(f, element_types[kind]);
        push(f, *peek(f, 2 + i * slots));
        push_number(f, ir_binary_int(f->b, OP_ADD, to, i));
        push(f, element);
        for_each_object(f, 1 + slots, store_element, &(Bytecode){.opcode = BC_IASTORE + kind});
    }
}

static void copy_in_loop(Frontend *f, const Elements *source, const Elements *target) {
    Builder *b = f->b;
    Inst *from = peek(f, 3)->number, *to = peek(f, 1)->number, *count = peek(f, 0)->number;
    Inst *loop = ir_begin_for(b, ir_int(b, 0), count, ir_int(b, 1), NULL, 0);
    Inst *offset = ir_param(loop, 0);
    if (source->array == target->array)
        offset =
            ir_select(b, ir_binary(b, OP_LT, from, to),
                      ir_binary(b, OP_SUB, ir_binary_int(b, OP_SUB, count, 1), offset), offset);
    Inst *value =
        ir_load(b, source->array, element_index(f, source, ir_binary(b, OP_ADD, from, offset)));
    ir_store(b, target->array, element_index(f, target, ir_binary(b, OP_ADD, to, offset)), value);
    ir_end(b, loop);
}

static void copy_between(Frontend *f, const void *unused) {
    (void)unused;
    Ref from = peek(f, 4)->refs[0], to = peek(f, 2)->refs[0];
    Inst *count = peek(f, 0)->number;
    Elements source, target;
    if (array_type(f, from) && array_type(f, to)) {
        /* A length below 0 is out of range too. */
        checked_index(f, count, ir_int(f->b, INT32_MAX), FAULT_ARRAY_INDEX, NULL);
        bool in_memory = elements_of(f, from, &source) && elements_of(f, to, &target);
        int64_t known = in_memory ? 0 : fixed_length(f, &count);
        if (element_kind(array_type(f, from)) != element_kind(array_type(f, to)))
            refuse(f, E_UNSUPPORTED, "`System.arraycopy` is given arrays of different types");
        else if (in_memory)
            copy_in_loop(f, &source, &target);
        else
            copy_one_by_one(f, element_kind(array_type(f, from)), (int)MIN(known, MAX_CHOICES + 1));
    } else if (from.kind != REF_OPAQUE && to.kind != REF_OPAQUE) {
        refuse(f, E_UNSUPPORTED, "`System.arraycopy` is given something that is no array");
    }
    drop(f, 5);
}

static void copy_from_one(Frontend *f, const void *unused) {
    for_each_object(f, 2, copy_between, unused);
}

void copy_elements(Frontend *f) {
    int count;
    const Value *args = pop_arguments(f, "([II[III)V", 0, &count);
    for (int i = 0; i < count; i++)
        push(f, args[i]);
    for_each_object(f, 4, copy_from_one, NULL);
}

void clone_array(Frontend *f) {
    Value original = pop_ref(f);
    Inst *length = length_of(f, original.refs[0]), *zero = ir_int(f->b, 0);
    Value copy = new_java_array(f, array_type(f, original.refs[0]), &length, 1);
    const Value args[] = {copy, original,           number_value(zero),
                          copy, number_value(zero), number_value(length)};
    for (size_t i = 0; i < COUNT_OF(args); i++)
        push(f, args[i]);
    copy_elements(f);
}
