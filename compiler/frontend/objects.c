/* Instances: their creation, fields, types and identity. */
#include "compiler/frontend/frontend.h"

enum { MAX_SUPERCLASSES = 64 };

const Shape *instance_shape(Frontend *f, const ClassFile *cls) {
    for (int i = 0; i < f->shapes.count; i++)
        if (f->shapes.items[i]->cls == cls)
            return f->shapes.items[i];
    Shape *shape = NEW(f->arena, Shape);
    PUSH(f->arena, f->shapes, shape);
    *shape = (Shape){.cls = cls, .field_count = 1};
    if (equals(cls->name, "java/util/concurrent/atomic/AtomicInteger")) {
        shape->kind = SHAPE_ATOMIC;
        return shape;
    }
    if (starts_with(cls->name, "java/lang/String") ||
        world_is_subtype(f->world, cls, "java/lang/Throwable")) {
        shape->kind = SHAPE_HOLDER;
        return shape;
    }
    LIST(const Field *) fields = {0};
    for (int depth = 0; cls && cls->super_name && depth < MAX_SUPERCLASSES; depth++) {
        for (int i = 0; i < cls->fields.count; i++)
            if (!(cls->fields.items[i].access & ACC_STATIC))
                PUSH(f->arena, fields, &cls->fields.items[i]);
        cls = world_superclass(f->world, cls);
    }
    shape->fields = fields.items;
    shape->field_count = fields.count;
    return shape;
}

void new_object(Frontend *f, const ClassFile *cls) {
    if (!cls || refuse_class(f, cls->name, "<init>")) {
        push(f, opaque_value(f, "L"));
        return;
    }
    const Shape *shape = instance_shape(f, cls);
    Value *fields = NEW_ARRAY(f->arena, Value, shape->field_count);
    for (int i = 0; i < shape->field_count; i++)
        fields[i] = shape->kind == SHAPE_ATOMIC
                        ? new_memory(f, "[I", SPACE_PRIVATE, ir_int(f->b, 1))
                        : zero_value(f, shape->fields ? shape->fields[i]->descriptor : "L");
    push(f, new_virtual(f, shape, fields));
}

Value box(Frontend *f, char letter, Inst *number) {
    const ClassFile *cls = find_class(f, box_class_name(letter));
    if (!cls || instance_shape(f, cls)->field_count != 1)
        return opaque_value(f, "L");
    Value field = number_value(number);
    return new_virtual(f, instance_shape(f, cls), COPY_ARRAY(f->arena, &field, 1));
}

static int field_index(const Virtual *object, const Field *field) {
    for (int i = 0; object && object->shape->fields && i < object->shape->field_count; i++)
        if (object->shape->fields[i] == field)
            return i;
    return -1;
}

static int index_of_named_field(const Virtual *object, const char *name) {
    for (int i = 0; object->shape->fields && i < object->shape->field_count; i++)
        if (equals(object->shape->fields[i]->name, name))
            return i;
    return -1;
}

/* The field that holds the host's segment holds the private memory instead. -1 for other objects.
 */
static int native_memory_field(const Virtual *object) {
    return object && object->shape->cls && native_array_element(object->shape->cls) != TYPE_VOID
               ? index_of_named_field(object, "elements")
               : -1;
}

void construct_native_array(Frontend *f) {
    static const char *const descriptors[] = {
        [TYPE_I8] = "[B",  [TYPE_I16] = "[S", [TYPE_U16] = "[C", [TYPE_I32] = "[I",
        [TYPE_I64] = "[J", [TYPE_F32] = "[F", [TYPE_F64] = "[D"};
    drop(f, 1);
    Inst *length = pop_number(f, TYPE_I32);
    Ref ref = pop_ref(f).refs[0];
    int field = native_memory_field(virtual_of(f, ref));
    int length_field = field < 0 ? -1 : index_of_named_field(virtual_of(f, ref), "length");
    if (length_field < 0) {
        bad_bytecode(f, "a native array's constructor is called on another object");
        return;
    }
    Value array =
        new_memory(f, descriptors[native_array_element(class_of(f, ref))], SPACE_PRIVATE, length);
    const Memory *memory = array.refs[0].memory;
    set_virtual_field(f, ref, field, array);
    set_virtual_field(f, ref, length_field, number_value(memory ? memory->length : length));
}

const Memory *private_native_array(const Frontend *f, Ref ref) {
    const Virtual *object = virtual_of(f, ref);
    int field = native_memory_field(object);
    return field >= 0 && object->fields[field].ref_count == 1 ? object->fields[field].refs[0].memory
                                                              : NULL;
}

static void refuse_field(Frontend *f, Ref ref, const Field *field) {
    if (ref.kind != REF_OPAQUE)
        refuse(f, E_UNSUPPORTED, "a kernel cannot use the field `%s` of this object", field->name);
}

static bool holds_field(const Frontend *f, Ref ref, const Field *field) {
    const Object *object = ref.kind == REF_INPUT ? f->sources.items[ref.index].object : NULL;
    return object && object->cls &&
           (object->may_be_subclass || world_is_subtype(f->world, object->cls, field->owner->name));
}

static void get_field(Frontend *f, const void *context) {
    const Field *field = context;
    Ref ref = pop_ref(f).refs[0];
    int index = field_index(virtual_of(f, ref), field);
    Elements elements;
    if (read_context_field(f, field))
        return;
    if (index >= 0) {
        push(f, virtual_of(f, ref)->fields[index]);
    } else if (equals(field->name, "length") && elements_of(f, ref, &elements)) {
        push_number(f, elements.length);
    } else if (holds_field(f, ref, field) && !elements_of(f, ref, &elements)) {
        push(f, read_input_field(f, ref.index, field));
    } else {
        refuse_field(f, ref, field);
        push(f, opaque_value(f, field->descriptor));
    }
}

void load_field(Frontend *f, const Field *field) {
    for_each_object(f, 0, get_field, field);
}

void unbox(Frontend *f, char letter) {
    const ClassFile *cls = find_class(f, box_class_name(letter));
    const Field *field = cls ? class_field(cls, "value") : NULL;
    if (field)
        load_field(f, field);
    else
        give_up(f, E_MISSING, "class `%s` holds no value", box_class_name(letter));
}

static void put_field(Frontend *f, const void *context) {
    const Field *field = context;
    Value value = pop_typed(f, field->descriptor);
    Ref ref = pop_ref(f).refs[0];
    int index = field_index(virtual_of(f, ref), field);
    if (index >= 0) {
        set_virtual_field(f, ref, index, value);
    } else if (!holds_field(f, ref, field)) {
        refuse_field(f, ref, field);
    } else if (value.ref_count > 0) {
        refuse(f, E_ESCAPE, "an object is stored in the field `%s`, which outlives the task",
               field->name);
    } else {
        Array *cell = field_on_device(f, ref.index, field);
        if (cell)
            ir_store(f->b, cell, ir_int(f->b, 0), value.number);
    }
}

static Value static_value(Frontend *f, const Field *field) {
    Type type = type_widened(type_of_descriptor(field->descriptor));
    if (field->constant && field->access & ACC_FINAL && type != TYPE_VOID)
        return number_value(ir_const(f->b, type, field->constant->bits));
    if (equals(field->name, "$assertionsDisabled") && type == TYPE_I32)
        return number_value(ir_int(f->b, !f->world->assertions_enabled(f->world, field->owner)));
    return read_input_field(f, -1, field);
}

void access_field(Frontend *f, const Bytecode *code) {
    const Constant *named = expect_constant(f, code->operand, CONSTANT_FIELD, CONSTANT_FIELD);
    if (!named)
        return;
    bool is_static = code->opcode <= BC_PUTSTATIC;
    bool writes = code->opcode == BC_PUTSTATIC || code->opcode == BC_PUTFIELD;
    const ClassFile *cls = is_static && refuse_class(f, named->owner, named->name)
                               ? NULL
                               : resolve_class(f, f->frame->method->owner, named->owner);
    const Field *field = cls ? world_resolve_field(f->world, cls, named->name) : NULL;
    if (cls && (!field || !equals(field->descriptor, named->descriptor) ||
                is_static != ((field->access & ACC_STATIC) != 0))) {
        refuse(f, E_MISSING, "field `%s.%s` cannot be found", named->owner, named->name);
        field = NULL;
    }
    if (field && is_static && writes)
        refuse(f, E_STATIC_WRITE, "a kernel cannot write the static field `%s`", field->name);
    if (field && !is_static) {
        for_each_object(f, writes ? slots_of(field->descriptor) : 0, writes ? put_field : get_field,
                        field);
        return;
    }
    drop(f, !is_static + (writes ? slots_of(named->descriptor) : 0));
    if (!writes)
        push(f, field ? static_value(f, field) : opaque_value(f, named->descriptor));
}

const ClassFile *class_of(const Frontend *f, Ref ref) {
    return ref.kind == REF_INPUT ? f->sources.items[ref.index].object->cls
           : virtual_of(f, ref)  ? virtual_of(f, ref)->shape->cls
                                 : NULL;
}

static Inst *unknown_truth(Frontend *f) {
    return ir_binary_int(f->b, OP_NE, opaque_value(f, "I").number, 0);
}

/* Both are array types, or both are their element types. */
static bool array_fits(Frontend *f, const char *actual, const char *wanted) {
    if (equals(actual, wanted) || (equals(wanted, "Ljava/lang/Object;") && strchr("L[", *actual)))
        return true;
    if (*actual != *wanted || !strchr("L[", *actual) || strlen(actual) < 2 || strlen(wanted) < 2)
        return false;
    if (*actual == '[')
        return array_fits(f, actual + 1, wanted + 1);
    const ClassFile *cls = find_class(f, arena_strndup(f->arena, actual + 1, strlen(actual) - 2));
    return cls &&
           world_is_subtype(f->world, cls, arena_strndup(f->arena, wanted + 1, strlen(wanted) - 2));
}

Inst *is_instance(Frontend *f, Ref ref, const char *type_name) {
    if (ref.kind == REF_NULL || equals(type_name, "java/lang/Object"))
        return ir_bool(f->b, ref.kind != REF_NULL);
    if (array_type(f, ref))
        return ir_bool(f->b, array_fits(f, array_type(f, ref), type_name) ||
                                 equals(type_name, "java/lang/Cloneable") ||
                                 equals(type_name, "java/io/Serializable"));
    const ClassFile *cls = class_of(f, ref);
    bool fits =
        cls ? world_is_subtype(f->world, cls, type_name)
            : equals(type_name, "java/lang/String") || equals(type_name, "java/lang/CharSequence");
    bool is_open = ref.kind == REF_OPAQUE ||
                   (ref.kind == REF_INPUT && f->sources.items[ref.index].object->may_be_subclass);
    return is_open && !fits ? unknown_truth(f) : ir_bool(f->b, fits);
}

static Value add_alternative(Frontend *f, Value others, Inst *is_chosen, Ref ref) {
    Value added = ref_value(f, ref);
    return others.ref_count == 0 ? added : select_value(f, is_chosen, added, others);
}

void test_type(Frontend *f, const Bytecode *code) {
    const Constant *type = expect_constant(f, code->operand, CONSTANT_CLASS, CONSTANT_CLASS);
    Value value = pop_ref(f);
    if (!type)
        return;
    Builder *b = f->b;
    bool is_cast = code->opcode == BC_CHECKCAST;
    Inst *outcome = ir_bool(b, false);
    Value passing = {0}; /* The alternatives that get past a cast. */
    for (int i = 0; i < value.ref_count; i++) {
        Inst *fits = is_instance(f, value.refs[i], type->text);
        if (is_cast)
            fits = ir_bool(b, ir_is_const(fits, 0) && value.refs[i].kind != REF_NULL);
        if (is_cast && ir_is_const(fits, 0))
            passing = add_alternative(f, passing, is_alternative(f, value, i), value.refs[i]);
        outcome =
            ir_binary(b, OP_OR, outcome, ir_binary(b, OP_AND, is_alternative(f, value, i), fits));
    }
    if (!is_cast) {
        push_number(f, ir_select(b, outcome, ir_int(b, 1), ir_int(b, 0)));
        return;
    }
    push(f, passing.ref_count > 0 && passing.ref_count < value.ref_count ? passing : value);
    if (ir_is_const(outcome, 0))
        return;
    Site site = {.kind = FAULT_CAST,
                 .detail = arena_printf(f->arena, "an object cannot be cast to class %s",
                                        simple_name(type->text))};
    if (outcome->op == OP_CONST)
        raise_fault(f, site, NULL, 0);
    else
        raise_if(f, outcome, site);
}

static bool is_text(const Frontend *f, Ref ref) {
    return virtual_of(f, ref) && virtual_of(f, ref)->shape->kind == SHAPE_DEFERRED;
}

static Inst *boxed_integer(Frontend *f, Ref ref) {
    const ClassFile *cls = class_of(f, ref);
    char letter = unboxed_letter(cls ? cls->name : "");
    if (!letter || letter == 'F' || letter == 'D')
        return NULL;
    push(f, ref_value(f, ref));
    unbox(f, letter);
    return pop_typed(f, (char[]){letter, 0}).number;
}

static Inst *same_referent(Frontend *f, Ref x, Ref y) {
    if (x.kind == REF_OPAQUE || y.kind == REF_OPAQUE)
        return unknown_truth(f);
    if (is_fragment(f, x) && is_fragment(f, y))
        refuse(f, E_UNSUPPORTED, "fragments are values, so `==` cannot compare two of them");
    if (same_ref(x, y))
        return ir_bool(f->b, true);
    if (f->world->knows_only_types && x.kind == REF_INPUT && y.kind == REF_INPUT &&
        !(f->sources.items[x.index].is_constant && f->sources.items[y.index].is_constant))
        return unknown_truth(f);
    if (x.kind == REF_NULL || y.kind == REF_NULL)
        return ir_bool(f->b, false);
    if (is_text(f, x) || is_text(f, y))
        refuse(f, E_STRING, "a kernel cannot compare strings or classes");
    /* The JVM shares small boxes and may share any, so equal values count as one box. */
    Inst *left = class_of(f, x) == class_of(f, y) ? boxed_integer(f, x) : NULL;
    return left ? ir_binary(f->b, OP_EQ, left, boxed_integer(f, y)) : ir_bool(f->b, false);
}

Inst *same_object(Frontend *f, Value a, Value b) {
    Inst *same = ir_bool(f->b, false);
    count_steps(f, a.ref_count * b.ref_count);
    for (int i = 0; i < a.ref_count; i++) {
        for (int j = 0; j < b.ref_count && !f->is_stopped; j++) {
            Inst *pair = same_referent(f, a.refs[i], b.refs[j]);
            if (ir_is_const(pair, 0))
                continue;
            pair = ir_binary(f->b, OP_AND, pair, is_alternative(f, a, i));
            same = ir_binary(f->b, OP_OR, same,
                             ir_binary(f->b, OP_AND, pair, is_alternative(f, b, j)));
        }
    }
    return same;
}
