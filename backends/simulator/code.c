#include "backends/simulator/code.h"

typedef struct Lowering {
    Arena *arena;
    Code *code;
    int *registers; /* By value id: its first lane's register, or 0. */
    int *labels;    /* By construct id: the step that a jump to it goes to. */
    const Inst *current;
} Lowering;

static int new_registers(Lowering *l, int count) {
    l->code->register_count += count;
    return l->code->register_count - count;
}

static int preset(Lowering *l, const Inst *value) {
    for (int i = 0; i < l->code->presets.count; i++) {
        const Preset *known = &l->code->presets.items[i];
        if (known->value->op == value->op && known->value->imm == value->imm)
            return known->reg;
    }
    int reg = new_registers(l, 1);
    PUSH(l->arena, l->code->presets, (Preset){reg, value});
    return reg;
}

/* A scalar stands for every lane. */
static int reg(Lowering *l, const Inst *value, int lane) {
    value = ir_resolve((Inst *)value);
    if (value->op == OP_CONST || value->op == OP_PARAM)
        return preset(l, value);
    if (l->registers[value->id] == 0)
        l->registers[value->id] = new_registers(l, MAX(value->lanes, 1));
    return l->registers[value->id] + (value->lanes > 1 ? lane : 0);
}

static int add(Lowering *l, Step step) {
    step.origin = l->current;
    PUSH(l->arena, l->code->steps, step);
    return l->code->steps.count - 1;
}

static void add_move(Lowering *l, int to, int from) {
    if (to != from)
        add(l, (Step){.kind = STEP_MOVE, .out = to, .in = {from}});
}

static void add_fold(Lowering *l, Op op, Type operand, Type type, int out, int x, int y) {
    add(l, (Step){STEP_FOLD, op, operand, type, .out = out, .in = {x, y}});
}

static void land_here(Lowering *l, int branch) {
    l->code->steps.items[branch].extra = l->code->steps.count;
}

static void add_per_lane(Lowering *l, StepKind kind, const Inst *inst, int extra) {
    int count = ir_operand_count(inst);
    int lanes = inst->op == OP_STORE ? inst->args[1]->lanes : inst->lanes;
    for (int lane = 0; lane < MAX(lanes, 1); lane++) {
        Step step = {kind,
                     inst->op,
                     count > 0 ? inst->args[0]->type : TYPE_VOID,
                     inst->type,
                     .out = reg(l, inst, lane),
                     .extra = extra,
                     .lane = lane};
        for (int i = 0; i < count; i++)
            step.in[i] = reg(l, inst->args[i], lane);
        if (inst->array && inst->args[0]->lanes > 1)
            step.lane = 0;
        if (ir_mask(inst))
            add(l, (Step){.kind = STEP_UNLESS,
                          .in = {reg(l, ir_mask(inst), lane)},
                          .extra = l->code->steps.count + 2});
        add(l, step);
    }
}

static int array_number(Lowering *l, const Array *array) {
    for (int i = 0; i < l->code->arrays.count; i++)
        if (l->code->arrays.items[i] == array)
            return i;
    PUSH(l->arena, l->code->arrays, array);
    return l->code->arrays.count - 1;
}

/* A loop's params may feed each other, so those go by way of spare registers. */
static void pass_values(Lowering *l, const Inst *target, Inst *const *values, int count) {
    int *sources = NEW_ARRAY(l->arena, int, count);
    for (int i = 0; i < count; i++) {
        const Inst *value = ir_resolve(values[i]);
        if (value->op != OP_ARG || value->target != target ||
            value == ir_jump_destination(target, i))
            continue;
        sources[i] = new_registers(l, value->lanes);
        for (int lane = 0; lane < value->lanes; lane++)
            add_move(l, sources[i] + lane, reg(l, value, lane));
    }
    for (int i = 0; i < count; i++) {
        const Inst *destination = ir_jump_destination(target, i);
        for (int lane = 0; lane < destination->lanes; lane++)
            add_move(l, reg(l, destination, lane),
                     sources[i] ? sources[i] + lane : reg(l, values[i], lane));
    }
}

/* Until `code_from_ir` has placed every label, a jump's step holds its target's id. */
static void lower_jump(Lowering *l, const Inst *jump) {
    const Inst *target = jump->target;
    pass_values(l, target, jump->args, jump->arg_count);
    if (target->op == OP_FOR) {
        int counter = reg(l, ir_param(target, 0), 0);
        add_fold(l, OP_ADD, TYPE_I32, TYPE_I32, counter, counter,
                 reg(l, target->args[FOR_STEP], 0));
    }
    add(l, (Step){.kind = STEP_GOTO, .extra = target->id});
}

static void lower_block(Lowering *l, const Block *block);

static void lower_for(Lowering *l, const Inst *loop) {
    int counter = reg(l, ir_param(loop, 0), 0), bound = reg(l, loop->args[FOR_TO], 0);
    add_move(l, counter, reg(l, loop->args[FOR_FROM], 0));
    pass_values(l, loop, loop->args + FOR_INITS, loop->arg_count - FOR_INITS);
    l->labels[loop->id] = l->code->steps.count;
    int goes_on = new_registers(l, 1);
    add_fold(l, OP_LT, TYPE_I32, TYPE_BOOL, goes_on, loop->is_descending ? bound : counter,
             loop->is_descending ? counter : bound);
    int leave = add(l, (Step){.kind = STEP_UNLESS,
                              .in = {goes_on, reg(l, loop->args[FOR_FROM], 0), bound},
                              .out = counter});
    lower_block(l, ir_region(loop, 0));
    land_here(l, leave);
    for (int i = 0; i < loop->construct->results.count; i++)
        l->registers[loop->construct->results.items[i]->id] = reg(l, ir_param(loop, i + 1), 0);
}

static void lower_construct(Lowering *l, const Inst *inst) {
    if (inst->op == OP_LOOP) {
        pass_values(l, inst, inst->args, inst->arg_count);
        l->labels[inst->id] = l->code->steps.count;
        lower_block(l, ir_region(inst, 0));
        return;
    }
    if (inst->op == OP_IF) {
        int branch = add(l, (Step){.kind = STEP_UNLESS, .in = {reg(l, inst->args[0], 0)}});
        lower_block(l, ir_region(inst, 0));
        land_here(l, branch);
    }
    lower_block(l, ir_region(inst, ir_region_count(inst) - 1));
    l->labels[inst->id] = l->code->steps.count;
}

static void lower_print(Lowering *l, const Inst *inst) {
    int first = new_registers(l, inst->arg_count);
    for (int i = 0; i < inst->arg_count; i++)
        add_move(l, first + i, reg(l, inst->args[i], 0));
    add(l, (Step){.kind = STEP_PRINT, .in = {first}});
}

static void lower_vector_op(Lowering *l, const Inst *inst) {
    if (inst->op == OP_PACK) {
        for (int lane = 0; lane < inst->lanes; lane++)
            add_move(l, reg(l, inst, lane), reg(l, inst->args[lane], 0));
        return;
    }
    if (inst->op == OP_PERMUTE) {
        for (int lane = 0; lane < inst->lanes; lane++) {
            int from = (int)inst->args[2]->args[lane]->imm;
            add_move(l, reg(l, inst, lane),
                     reg(l, inst->args[from / inst->lanes], from % inst->lanes));
        }
        return;
    }
    int out = reg(l, inst, 0);
    add_move(l, out, reg(l, inst->args[0], inst->op == OP_EXTRACT ? (int)inst->imm : 0));
    for (int lane = 1; inst->op == OP_ANY && lane < inst->args[0]->lanes; lane++)
        add_fold(l, OP_OR, TYPE_BOOL, TYPE_BOOL, out, out, reg(l, inst->args[0], lane));
}

static void lower_unscheduled(Lowering *l, const Inst *inst) {
    l->code->unscheduled = inst;
    add(l, (Step){STEP_UNSCHEDULED, inst->op, .out = reg(l, inst, 0),
                  .in = {inst->arg_count > 0 ? reg(l, inst->args[0], 0) : 0},
                  .extra = inst->array ? array_number(l, inst->array) : (int)inst->imm});
}

static void lower_inst(Lowering *l, const Inst *inst) {
    l->current = inst;
    switch (inst->op) {
    case OP_PACK:
    case OP_EXTRACT:
    case OP_ANY:
    case OP_PERMUTE:
        lower_vector_op(l, inst);
        break;
    case OP_LOCAL_ID:
    case OP_GROUP_ID:
        add_per_lane(l, STEP_THREAD, inst, (int)inst->imm);
        break;
    case OP_SHUFFLE:
    case OP_BARRIER:
        add_per_lane(l, inst->op == OP_SHUFFLE ? STEP_SHUFFLE : STEP_BARRIER, inst, 0);
        l->code->synchronises = true;
        break;
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC_ADD:
    case OP_ATOMIC_CAS:
        add_per_lane(l, STEP_ACCESS, inst, array_number(l, inst->array));
        break;
    case OP_COMMIT_COPIES:
    case OP_AWAIT_COPIES:
        add(l, (Step){STEP_COPIES, inst->op, .extra = (int)inst->imm});
        break;
    case OP_PRINT:
        lower_print(l, inst);
        break;
    case OP_BLOCK:
    case OP_IF:
    case OP_LOOP:
        lower_construct(l, inst);
        break;
    case OP_FOR:
        lower_for(l, inst);
        break;
    case OP_JUMP:
        lower_jump(l, inst);
        break;
    case OP_RETURN:
        add(l, (Step){.kind = STEP_RETURN});
        break;
    default:
        if (op_is(inst->op, OP_PURE))
            add_per_lane(l, STEP_FOLD, inst, 0);
        else
            lower_unscheduled(l, inst);
    }
}

static void lower_block(Lowering *l, const Block *block) {
    FOR_EACH_INST (inst, block)
        lower_inst(l, inst);
}

Code *code_from_ir(Arena *arena, const char *name, const Function *function) {
    Code *code = NEW(arena, Code);
    *code = (Code){.name = name, .register_count = 1};
    Lowering l = {.arena = arena,
                  .code = code,
                  .registers = NEW_ARRAY(arena, int, function->value_count),
                  .labels = NEW_ARRAY(arena, int, function->value_count)};
    lower_block(&l, function->body);
    for (int i = 0; i < code->steps.count; i++)
        if (code->steps.items[i].kind == STEP_GOTO)
            code->steps.items[i].extra = l.labels[code->steps.items[i].extra];
    return code;
}
