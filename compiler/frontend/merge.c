/* Joins states. The object graphs are walked side by side: objects that stand at the same place
 * become one, and each state's objects stay distinct, so aliasing is kept exactly. */
#include "compiler/frontend/frontend.h"

enum { MAX_LOOP_ATTEMPTS = 24 };

/* A number or a selector that differs between the states. */
typedef struct Phi {
    Value *merged;
    const Value **from; /* By state; NULL where the object does not exist. */
    int **renumbered;   /* By state: what each of its alternatives has become. */
} Phi;

typedef struct Twin {
    Virtual merged;
    int *origins; /* By state; -1 where it does not exist. */
} Twin;

typedef struct Merger {
    Frontend *f;
    const Arrival *arrivals;
    int count;
    int first_hidden_id; /* Values from here on are not visible where the states meet. */
    int **twin_of;       /* By state and object: 1 + an index into `twins`, or 0. */
    LIST(Twin) twins;
    int finished_twins;
    LIST(Phi) phis;
    int generality; /* Grows whenever another state makes the result more general. */
    State *state;
} Merger;

static bool same_shape(const Shape *a, const Shape *b) {
    return a == b || (a->kind == b->kind && a->field_count == b->field_count && a->cls == b->cls &&
                      (a->kind == SHAPE_ARRAY ? equals(a->descriptor, b->descriptor)
                                              : a->site && a->site == b->site));
}

static bool is_visible(const Merger *m, const Inst *value) {
    return value->id < m->first_hidden_id || value->op == OP_CONST || value->op == OP_PARAM;
}

static int find_twin(Merger *m, int state, int object, const Ref *candidates, int count) {
    const Shape *shape = m->arrivals[state].state->objects.items[object].shape;
    /* A fragment is a value: each place gets its own, or a loop's aliases would never settle. */
    if (m->twin_of[state][object] > 0 && shape->kind != SHAPE_FRAGMENT)
        return m->twin_of[state][object] - 1;
    int found = -1;
    for (int i = 0; found < 0 && i < count; i++) {
        int index = candidates[i].index;
        if (candidates[i].kind == REF_VIRTUAL && index >= m->finished_twins &&
            m->twins.items[index].origins[state] < 0 &&
            same_shape(m->twins.items[index].merged.shape, shape))
            found = index;
    }
    if (found < 0) {
        Twin twin = {{shape, NEW_ARRAY(m->f->arena, Value, shape->field_count)},
                     NEW_ARRAY(m->f->arena, int, m->count)};
        memset(twin.origins, -1, (size_t)m->count * sizeof(int));
        found = m->twins.count;
        PUSH(m->f->arena, m->twins, twin);
    }
    m->twins.items[found].origins[state] = object;
    m->twin_of[state][object] = found + 1;
    return found;
}

static void add_phi(Merger *m, Value *merged, const Value **from, int **renumbered) {
    PUSH(m->f->arena, m->phis, (Phi){merged, COPY_ARRAY(m->f->arena, from, m->count), renumbered});
    m->generality++;
}

static void merge_refs(Merger *m, Value *merged, const Value **from, const Value *first) {
    LIST(Ref) refs = {0};
    int **renumbered = NEW_ARRAY(m->f->arena, int *, m->count);
    bool keeps_selector = first->number && is_visible(m, first->number);
    for (int s = 0; s < m->count; s++) {
        if (!from[s])
            continue;
        keeps_selector &= from[s]->number == first->number;
        renumbered[s] = NEW_ARRAY(m->f->arena, int, from[s]->ref_count);
        for (int i = 0; i < from[s]->ref_count; i++) {
            Ref ref = from[s]->refs[i];
            if (ref.kind == REF_VIRTUAL)
                ref.index = find_twin(m, s, ref.index, refs.items, refs.count);
            int at = 0;
            while (at < refs.count && !same_ref(refs.items[at], ref))
                at++;
            if (at == refs.count)
                PUSH(m->f->arena, refs, ref);
            renumbered[s][i] = at;
            keeps_selector &= at == i;
        }
        count_steps(m->f, from[s]->ref_count * refs.count / 64);
    }
    *merged = (Value){refs.count > 1 ? first->number : NULL, refs.items, refs.count};
    m->generality += refs.count;
    if (refs.count > MAX_CHOICES + 1)
        give_up(m->f, E_TOO_LARGE, "a reference here may be any of over %d objects", MAX_CHOICES);
    if (refs.count > 1 && !keeps_selector)
        add_phi(m, merged, from, renumbered);
}

static void merge_values(Merger *m, Value *merged, const Value **from) {
    const Value *first = NULL;
    bool is_same = true;
    for (int s = 0; s < m->count; s++) {
        const Value *value = from[s];
        first = first ? first : value;
        if (!value)
            continue;
        bool is_number = value->ref_count == 0;
        if (is_number != (first->ref_count == 0) ||
            (is_number && (!value->number || value->number->type != first->number->type))) {
            /* Valid code never reads a slot whose type differs between paths. */
            m->generality += MAX_CHOICES * 4;
            return;
        }
        is_same &= value->number == first->number;
    }
    if (!first)
        return;
    *merged = *first;
    if (first->ref_count > 0)
        merge_refs(m, merged, from, first);
    else if (!is_same || !is_visible(m, first->number))
        add_phi(m, merged, from, NULL);
}

static Merger merge(Frontend *f, const Arrival *arrivals, int count, int first_hidden_id) {
    Merger m = {.f = f, .arrivals = arrivals, .count = count, .first_hidden_id = first_hidden_id};
    int slots = arrivals[0].state->slots.count;
    m.twin_of = NEW_ARRAY(f->arena, int *, count);
    for (int s = 0; s < count; s++) {
        m.twin_of[s] = NEW_ARRAY(f->arena, int, arrivals[s].state->objects.count);
        if (arrivals[s].state->slots.count != slots)
            bad_bytecode(f, "two paths meet with different stacks");
    }
    m.state = NEW(f->arena, State);
    m.state->slots.items = NEW_ARRAY(f->arena, Value, slots + 6);
    m.state->slots.count = slots;
    m.state->slots.capacity = slots + 6;
    const Value **from = NEW_ARRAY(f->arena, const Value *, count);
    for (int i = 0; i < slots && !f->is_stopped; i++) {
        for (int s = 0; s < count; s++)
            from[s] = &arrivals[s].state->slots.items[i];
        merge_values(&m, &m.state->slots.items[i], from);
    }
    count_steps(f, slots * count / 8);
    while (m.finished_twins < m.twins.count && !f->is_stopped) {
        Twin twin = m.twins.items[m.finished_twins++];
        for (int i = 0; i < twin.merged.shape->field_count; i++) {
            for (int s = 0; s < count; s++)
                from[s] = twin.origins[s] < 0
                              ? NULL
                              : &arrivals[s].state->objects.items[twin.origins[s]].fields[i];
            merge_values(&m, &twin.merged.fields[i], from);
        }
        count_steps(f, 1 + twin.merged.shape->field_count * count / 8);
        PUSH(f->arena, m.state->objects, twin.merged);
    }
    return m;
}

static Type phi_type(const Phi *phi) {
    return phi->renumbered ? TYPE_I32 : phi->merged->number->type;
}

static Inst *phi_input(Frontend *f, const Phi *phi, int state) {
    const Value *value = phi->from[state];
    if (!value)
        return ir_const(f->b, phi_type(phi), 0);
    if (!phi->renumbered)
        return value->number;
    const int *renumbered = phi->renumbered[state];
    Inst *selector = value->ref_count > 1 ? value->number : ir_int(f->b, renumbered[0]);
    for (int i = 0; value->ref_count > 1 && i < value->ref_count; i++)
        if (renumbered[i] != i)
            selector = ir_select(f->b, is_alternative(f, *value, i), ir_int(f->b, renumbered[i]),
                                 selector);
    return selector;
}

static Inst **phi_inputs(const Merger *m, int state) {
    Inst **inputs = NEW_ARRAY(m->f->arena, Inst *, m->phis.count);
    for (int i = 0; i < m->phis.count; i++)
        inputs[i] = phi_input(m->f, &m->phis.items[i], state);
    return inputs;
}

/* Goes back to just before the jump, in case a selector must be renumbered there. */
static void give_arguments(const Merger *m, int state) {
    Builder *b = m->f->b;
    Inst *jump = m->arrivals[state].jump;
    Block *here = b->block;
    b->block = jump->block;
    ir_remove(jump);
    jump->args = phi_inputs(m, state);
    jump->arg_count = m->phis.count;
    ir_insert(b->block, NULL, jump);
    b->block = here;
}

static void adopt_phi(const Merger *m, const Phi *phi, Inst *value) {
    phi->merged->number = value;
    for (int s = 0; s < m->count && !phi->renumbered; s++)
        if (phi->from[s])
            ir_name(value, phi->from[s]->number->name);
}

void open_label(Frontend *f, Label *label) {
    *label = (Label){.construct = ir_begin_block(f->b), .outer = f->labels};
    f->labels = label;
}

void jump_to(Frontend *f, Label *label) {
    if (f->state && !f->is_stopped && label->construct->op == OP_LOOP)
        narrow_choices(f);
    if (f->state && !f->is_stopped)
        PUSH(f->arena, label->arrivals,
             (Arrival){f->state, ir_jump(f->b, label->construct, NULL, 0)});
    f->state = NULL;
}

void close_label(Frontend *f, Label *label) {
    f->labels = label->outer;
    f->state = NULL;
    ir_end(f->b, label->construct);
    if (f->is_stopped || label->arrivals.count == 0)
        return;
    if (ir_dissolve_block(label->construct)) {
        f->state = label->arrivals.items[0].state;
        return;
    }
    Merger m = merge(f, label->arrivals.items, label->arrivals.count, label->construct->id);
    if (f->is_stopped)
        return;
    for (int s = 0; s < m.count; s++)
        give_arguments(&m, s);
    for (int i = 0; i < m.phis.count; i++) {
        const Phi *phi = &m.phis.items[i];
        Inst like = {.type = phi_type(phi)};
        adopt_phi(&m, phi, ir_add_result(f->b->function, label->construct, &like));
    }
    f->state = m.state;
}

/* Saves an attempt: what the loop assigns will differ next time round. */
static State *with_assigned_locals(Frontend *f, const Node *header) {
    State *state = copy_state(f, f->state);
    for (int i = 0; header && i < f->frame->method->max_locals; i++) {
        Value *local = &state->slots.items[f->frame->base + i];
        if (bit_is_set(header->stored_locals, i) && local->number && local->ref_count == 0)
            local->number = ir_new_inst(f->b->function, OP_UNKNOWN, local->number->type, NULL, 0);
    }
    return state;
}

static void label_loop_variables(Frontend *f, const Node *header, const State *state) {
    const Method *method = f->frame->method;
    int pc = header->code->pc;
    for (int i = 0; i < method->max_locals; i++) {
        const Value *local = &state->slots.items[f->frame->base + i];
        if (!bit_is_set(header->stored_locals, i) || local->ref_count > 0 || !local->number)
            continue;
        local->number->name = is_user_method(method) ? method_local_name(method, i, pc) : NULL;
        const Node *outer = header->natural_parent;
        for (int p = 0; p < method->parallel_locals.count; p++) {
            const LocalRange *range = &method->parallel_locals.items[p];
            bool is_outers =
                outer && outer->code->pc >= range->start && outer->code->pc < range->end;
            if (range->slot == i && pc >= range->start && pc < range->end && !is_outers)
                local->number->is_parallel = true;
        }
    }
}

static void discard_loop(Frontend *f, Inst *loop) {
    ir_remove(loop);
    for (Label *label = f->labels; label; label = label->outer) {
        while (label->arrivals.count > 0 &&
               label->arrivals.items[label->arrivals.count - 1].jump->id > loop->id)
            label->construct->construct->jumps.count = --label->arrivals.count;
    }
}

/* The next round would reuse such an array's memory, so it has to become plain values. */
static void check_surviving_arrays(Frontend *f, const Merger *m, int first_array) {
    for (int i = 0; i < m->phis.count; i++) {
        const Value *value = m->phis.items[i].merged;
        for (int r = 0; r < value->ref_count; r++) {
            const Memory *memory = value->refs[r].memory;
            if (!memory || memory->parts[0]->id < first_array || f->is_stopped)
                continue;
            if (!memory->site || memory->parts[0]->length > MAX_CHOICES) {
                give_up(f, E_ESCAPE, "an array made inside this loop is used in a later round");
                return;
            }
            PUSH(f->arena, f->lessons->virtual_sites, memory->site);
            f->must_restart = f->is_stopped = true;
        }
    }
}

void run_loop(Frontend *f, Label *label, const Node *header, Action body) {
    const Position *position = f->b->position;
    int first_hidden_id = f->b->function->value_count, first_array = f->c->arrays.count;
    LIST(Arrival) seen = {0};
    PUSH(f->arena, seen, (Arrival){.state = f->state});
    PUSH(f->arena, seen, (Arrival){.state = with_assigned_locals(f, header)});
    Merger top = merge(f, seen.items, seen.count, first_hidden_id);
    for (int attempt = 0; !f->is_stopped; attempt++) {
        Inst *loop = ir_begin(f->b, OP_LOOP, phi_inputs(&top, 0), top.phis.count);
        for (int i = 0; i < top.phis.count; i++)
            adopt_phi(&top, &top.phis.items[i], ir_param(loop, i));
        if (header)
            label_loop_variables(f, header, top.state);
        *label = (Label){.construct = loop, .outer = f->labels};
        f->labels = label;
        f->state = top.state;
        body(f, header);
        f->labels = label->outer;
        f->b->position = position;
        ir_end(f->b, loop);

        int first_new = seen.count;
        for (int i = 0; i < label->arrivals.count; i++)
            PUSH(f->arena, seen, label->arrivals.items[i]);
        Merger next = merge(f, seen.items, seen.count, first_hidden_id);
        check_surviving_arrays(f, &next, first_array);
        if (next.generality == top.generality && next.phis.count == top.phis.count) {
            for (int s = first_new; s < seen.count && !f->is_stopped; s++)
                give_arguments(&next, s);
            break;
        }
        if (attempt == MAX_LOOP_ATTEMPTS)
            give_up(f, E_ESCAPE, "each round of this loop adds to a chain of objects");
        discard_loop(f, loop);
        top = next;
    }
    f->state = NULL;
}

static void split(Frontend *f, int depth, Action action, const void *context, bool allows_null) {
    Value value = *peek(f, depth);
    if (value.ref_count == 0) {
        bad_bytecode(f, "a reference is expected");
        return;
    }
    if (value.ref_count == 1) {
        if (value.refs[0].kind == REF_NULL && !allows_null)
            raise_fault(f, (Site){.kind = FAULT_NULL}, NULL, 0);
        else
            action(f, context);
        return;
    }
    const Position *position = f->b->position;
    const State *before = f->state;
    Label label;
    open_label(f, &label);
    for (int i = 0; i < value.ref_count && !f->is_stopped; i++) {
        f->b->position = position;
        Inst *is_this = is_alternative(f, value, i);
        if (ir_is_const(is_this, 0) && i + 1 < value.ref_count)
            continue;
        bool is_last = i + 1 == value.ref_count || ir_is_const(is_this, 1);
        Inst *branch = is_last ? NULL : ir_begin_if(f->b, is_this);
        f->state = copy_state(f, before);
        *peek(f, depth) = (Value){.refs = &value.refs[i], .ref_count = 1};
        split(f, depth, action, context, allows_null);
        jump_to(f, &label);
        if (!branch)
            break;
        ir_end(f->b, branch);
    }
    close_label(f, &label);
    f->b->position = position;
}

void for_each_alternative(Frontend *f, int depth, Action action, const void *context) {
    if (f->state && !f->is_stopped)
        split(f, depth, action, context, true);
}

void for_each_object(Frontend *f, int depth, Action action, const void *context) {
    if (f->state && !f->is_stopped)
        split(f, depth, action, context, false);
}
