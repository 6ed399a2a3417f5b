/* Text and exceptions are never built on a device. They stay expressions, and a `throw` hands the
 * host a recipe and the numbers in it. */
#include "compiler/frontend/frontend.h"

enum { MAX_RECIPE_NODES = 2000, MAX_RECIPE_DEPTH = 200 };

static Value defer(Frontend *f, const void *site, Recipe recipe, const char *types, Value *operands,
                   int count) {
    Shape shape = {.kind = SHAPE_DEFERRED,
                   .descriptor = types,
                   .field_count = count,
                   .site = site,
                   .recipe = recipe};
    return new_virtual(f, COPY_ARRAY(f->arena, &shape, 1), operands);
}

Value deferred_string(Frontend *f, const char *text, size_t length) {
    Recipe recipe = {.kind = RECIPE_STRING, .text = arena_strndup(f->arena, text, length)};
    return defer(f, text, recipe, "()", NULL, 0);
}

Value deferred_concat(Frontend *f, const void *site, const char *types, Value *parts, int count) {
    return defer(f, site, (Recipe){.kind = RECIPE_CONCAT}, types, parts, count);
}

static const char *with_receiver(Frontend *f, const char *descriptor) {
    return arena_printf(f->arena, "(Ljava/lang/Object;%s", descriptor + 1);
}

static bool defer_holder_call(Frontend *f, const Call *call, Ref holder) {
    const ClassFile *cls = class_of(f, holder);
    const void *site = f->frame->method->code + f->frame->pc;
    bool is_builder = starts_with(cls->name, "java/lang/StringBu");
    bool constructs = equals(call->name, "<init>");
    bool appends = is_builder && equals(call->name, "append") && !strchr(call->descriptor, '[') &&
                   *descriptor_skip_type(call->descriptor + 1) == ')';
    if (!constructs && !appends)
        return false;
    int count;
    Value *operands = pop_arguments(f, call->descriptor, appends, &count), content;
    Value receiver = pop_ref(f);
    if (appends) {
        operands[0] = virtual_of(f, holder)->fields[0];
        content = deferred_concat(f, site, with_receiver(f, call->descriptor), operands, count);
        push(f, receiver);
    } else {
        Recipe recipe = {.kind = RECIPE_NEW, .owner = cls, .descriptor = call->descriptor};
        content = defer(f, site, recipe, call->descriptor, operands, count);
    }
    set_virtual_field(f, holder, 0, content);
    return true;
}

bool defer_call(Frontend *f, const Call *call) {
    bool is_static = call->opcode == BC_INVOKESTATIC;
    Ref receiver = is_static ? (Ref){0} : peek(f, parameter_slots(call->descriptor))->refs[0];
    const Virtual *object = virtual_of(f, receiver);
    bool is_holder = object && object->shape->kind == SHAPE_HOLDER;
    if (is_holder && call->descriptor[1] != ')' && defer_holder_call(f, call, receiver))
        return true;
    if (is_holder && equals(call->name, "<init>"))
        return defer_holder_call(f, call, receiver);
    const char *result = return_type(call->descriptor);
    bool makes_text = equals(result, "Ljava/lang/String;") && starts_with(call->owner, "java/") &&
                      !starts_with(call->owner, "java/lang/System") &&
                      !starts_with(call->owner, "java/io/") &&
                      !starts_with(call->owner, "java/nio/");
    if (!makes_text && !(equals(call->name, "getClass") && equals(result, "Ljava/lang/Class;")))
        return false;
    Recipe recipe = {.kind = is_static ? RECIPE_STATIC_CALL : RECIPE_VIRTUAL_CALL,
                     .owner =
                         resolve_class(f, call->from, is_static ? call->owner : "java/lang/Object"),
                     .text = call->name,
                     .descriptor = call->descriptor};
    int count;
    Value *operands = pop_arguments(f, call->descriptor, !is_static, &count);
    if (!is_static)
        operands[0] = pop_ref(f);
    if (is_holder)
        operands[0] = object->fields[0];
    push(f,
         defer(f, f->frame->method->code + f->frame->pc, recipe,
               is_static ? call->descriptor : with_receiver(f, call->descriptor), operands, count));
    return true;
}

typedef struct Writer {
    Frontend *f;
    Arena *arena;
    InstList values;
    int nodes, depth;
    const char *problem;
} Writer;

static const Recipe *write_value(Writer *w, Value value, const char *type);

static Recipe *new_recipe(Writer *w, Recipe pattern, int arg_count) {
    Recipe *recipe = COPY_ARRAY(w->arena, &pattern, 1);
    recipe->text = pattern.text ? arena_strdup(w->arena, pattern.text) : NULL;
    recipe->descriptor = pattern.descriptor ? arena_strdup(w->arena, pattern.descriptor) : NULL;
    recipe->arg_count = arg_count;
    recipe->args = NEW_ARRAY(w->arena, const Recipe *, arg_count);
    return recipe;
}

static int record_value(Writer *w, Inst *number) {
    for (int i = 0; i < w->values.count; i++)
        if (w->values.items[i] == number)
            return i;
    PUSH(w->f->arena, w->values, number);
    if (w->values.count > FAULT_MAX_VALUES)
        w->problem = "holds over 16 numbers";
    return w->values.count - 1;
}

static const Recipe *write_box(Writer *w, const Virtual *object, char letter) {
    Recipe call = {.kind = RECIPE_STATIC_CALL,
                   .owner = object->shape->cls,
                   .text = "valueOf",
                   .descriptor =
                       arena_printf(w->f->arena, "(%c)L%s;", letter, object->shape->cls->name)};
    Recipe *recipe = new_recipe(w, call, 1);
    recipe->args[0] = write_value(w, object->fields[0], call.descriptor + 1);
    return recipe;
}

static const Recipe *write_object(Writer *w, Ref ref) {
    const Virtual *object = virtual_of(w->f, ref);
    const Shape *shape = object ? object->shape : NULL;
    if (ref.kind == REF_INPUT)
        return new_recipe(w, (Recipe){.kind = RECIPE_INPUT, .index = ref.index}, 0);
    if (shape && shape->kind == SHAPE_HOLDER)
        return write_value(w, object->fields[0], "L");
    if (shape && shape->kind == SHAPE_INSTANCE && unboxed_letter(shape->cls->name))
        return write_box(w, object, unboxed_letter(shape->cls->name));
    if (!shape || (shape->kind != SHAPE_ARRAY && shape->kind != SHAPE_DEFERRED)) {
        if (ref.kind != REF_NULL && ref.kind != REF_OPAQUE)
            w->problem = "holds an object that exists only in the kernel";
        return new_recipe(w, (Recipe){.kind = RECIPE_NULL}, 0);
    }
    bool is_array = shape->kind == SHAPE_ARRAY;
    Recipe array = {.kind = RECIPE_ARRAY, .descriptor = shape->descriptor};
    Recipe *recipe = new_recipe(w, is_array ? array : shape->recipe, shape->field_count);
    const char *type = shape->descriptor + 1;
    for (int i = 0; i < shape->field_count; i++) {
        recipe->args[i] = write_value(w, object->fields[i], type);
        type = is_array ? type : descriptor_skip_type(type);
    }
    return recipe;
}

static const Recipe *write_value(Writer *w, Value value, const char *type) {
    if (++w->nodes > MAX_RECIPE_NODES || w->depth > MAX_RECIPE_DEPTH) {
        w->problem = "is too long";
        return NULL;
    }
    if (value.ref_count == 0) {
        bool is_constant = value.number->op == OP_CONST;
        Recipe number = {.kind = RECIPE_NUMBER,
                         .index = is_constant ? -1 : record_value(w, value.number),
                         .bits = is_constant ? value.number->imm : 0,
                         .descriptor = arena_strndup(w->f->arena, type, 1)};
        return new_recipe(w, number, 0);
    }
    Recipe *choice = new_recipe(w, (Recipe){.kind = RECIPE_CHOICE}, value.ref_count);
    w->depth++;
    for (int i = 0; i < value.ref_count; i++)
        choice->args[i] = write_object(w, value.refs[i]);
    w->depth--;
    if (value.ref_count == 1)
        return choice->args[0];
    choice->index = record_value(w, value.number);
    return choice;
}

static void throw_object(Frontend *f, const void *unused) {
    (void)unused;
    if (rethrow(f, peek(f, 0)->refs[0]))
        return;
    Writer w = {.f = f, .arena = &f->c->program->arena};
    const Recipe *recipe = write_value(&w, pop_ref(f), "L");
    if (w.problem)
        refuse(f, E_STRING, "the host cannot rebuild this exception, because its message %s",
               w.problem);
    raise_fault(f, (Site){.kind = FAULT_THROW, .recipe = recipe}, w.values.items, w.values.count);
}

void throw_exception(Frontend *f) {
    for_each_object(f, 0, throw_object, NULL);
}

void raise_illegal_argument(Frontend *f, Inst *condition, const char *message) {
    if (ir_is_const(condition, 0))
        return;
    Writer w = {.f = f, .arena = &f->c->program->arena};
    Recipe *recipe =
        new_recipe(&w,
                   (Recipe){.kind = RECIPE_NEW,
                            .owner = find_class(f, "java/lang/IllegalArgumentException"),
                            .descriptor = "(Ljava/lang/String;)V"},
                   1);
    recipe->args[0] = new_recipe(&w, (Recipe){.kind = RECIPE_STRING, .text = message}, 0);
    raise_if(f, condition, (Site){.kind = FAULT_THROW, .recipe = recipe});
}
