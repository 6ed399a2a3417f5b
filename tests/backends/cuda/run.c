/* Groups run one after another. A thread runs until it has to wait for others. */
#include "tests/backends/cuda/ptx.h"

#include <stdlib.h>

enum { JUNK = 0xa5, ROW_BYTES = 16 };

/* A `cp.async`, which is made as late as the kernel allows. */
typedef struct Copy {
    char *to;
    const char *from;
    size_t bytes;
    Bits group;
} Copy;

typedef struct Thread {
    const PtxInst *next; /* NULL when it has returned. */
    Bits *registers;
    char *local;
    LIST(Copy) copies;
    Bits committed;
} Thread;

typedef struct Group {
    const PtxKernel *kernel;
    const char *params;
    char *shared;
    Thread *threads;
    int size;
    Arena *arena;
} Group;

static Bits value_of(const Thread *thread, const Operand *operand) {
    return !operand ? 0 : operand->is_constant ? operand->value : thread->registers[operand->value];
}

static char *locate(const Group *group, const Thread *thread, const PtxInst *inst,
                    const Operand *base, size_t bytes) {
    const PtxKernel *kernel = group->kernel;
    Bits address = value_of(thread, base) + (Bits)inst->offset;
    if (address % bytes != 0)
        ptx_fail("an access of %zu bytes is misaligned", bytes);
    if (ptx_has(inst, WITH_param))
        return (char *)group->params + address;
    bool is_shared = ptx_has(inst, WITH_shared);
    if (!is_shared && !ptx_has(inst, WITH_local))
        return (char *)(uintptr_t)address;
    address = is_shared ? (uint32_t)address : address;
    if (address >= (is_shared ? kernel->shared_bytes : kernel->local_bytes))
        ptx_fail("an access is outside %s memory", is_shared ? "shared" : "local");
    return (is_shared ? group->shared : thread->local) + address;
}

static Bits read_memory(PtxType type, const char *address) {
    Bits value = 0;
    memcpy(&value, address, (size_t)type.bits / 8);
    int spare = 64 - type.bits;
    return type.kind == 's' ? (Bits)((int64_t)(value << spare) >> spare) : value;
}

static void access_memory(const Group *group, Thread *thread, const PtxInst *inst) {
    int lanes = ptx_has(inst, WITH_v4) ? 4 : ptx_has(inst, WITH_v2) ? 2 : 1;
    size_t size = (size_t)inst->type.bits / 8;
    bool stores = inst->opcode == PTX_st;
    char *at = locate(group, thread, inst, inst->operands[stores ? 0 : lanes], size * lanes);
    for (int lane = 0; lane < lanes; lane++, at += size) {
        Bits value =
            stores ? value_of(thread, inst->operands[1 + lane]) : read_memory(inst->type, at);
        if (stores)
            memcpy(at, &value, size);
        else
            thread->registers[inst->operands[lane]->value] = value;
        if (inst->opcode != PTX_atom)
            continue;
        Bits given = value_of(thread, inst->operands[2]);
        if (!ptx_has(inst, WITH_cas))
            value = ptx_compute(&(PtxInst){.opcode = PTX_add, .type = inst->type}, value, given, 0);
        else if (memcmp(at, &given, size) == 0)
            value = value_of(thread, inst->operands[3]);
        memcpy(at, &value, size);
    }
}

static void move(Thread *thread, const PtxInst *inst) {
    Bits *first = &thread->registers[inst->operands[0]->value];
    Bits second = value_of(thread, inst->operands[1]), third = value_of(thread, inst->operands[2]);
    int half = inst->type.bits / 2;
    if (inst->operand_count == 2) {
        *first = second;
    } else if (inst->starts_with_vector) {
        *first = third;
        thread->registers[inst->operands[1]->value] = third >> half;
    } else {
        *first = third << half | (second & (((Bits)1 << half) - 1));
    }
}

static void copy_later(const Group *group, Thread *thread, const PtxInst *inst) {
    if (ptx_has(inst, WITH_commit_group)) {
        thread->committed++;
    } else if (ptx_has(inst, WITH_wait_group)) {
        int kept = 0;
        for (int i = 0; i < thread->copies.count; i++) {
            Copy copy = thread->copies.items[i];
            if (copy.group + inst->operands[0]->value < thread->committed)
                memcpy(copy.to, copy.from, copy.bytes);
            else
                thread->copies.items[kept++] = copy;
        }
        thread->copies.count = kept;
    } else {
        size_t bytes = inst->operands[2]->value;
        PUSH(group->arena, thread->copies,
             (Copy){locate(group, thread, inst, inst->operands[0], bytes),
                    locate(group, thread, &(PtxInst){0}, inst->operands[1], bytes), bytes,
                    thread->committed});
    }
}

static bool waits_at(const Thread *thread, PtxOpcode opcode) {
    return thread->next && thread->next->opcode == opcode;
}

static bool waits_with_matrix(const Thread *thread) {
    return waits_at(thread, PTX_mma) || waits_at(thread, PTX_ldmatrix);
}

static void run_thread(const Group *group, Thread *thread) {
    while (thread->next && !waits_at(thread, PTX_bar) && !waits_at(thread, PTX_shfl) &&
           !waits_with_matrix(thread)) {
        const PtxInst *inst = thread->next++;
        Operand *const *operands = inst->operands;
        if (inst->guard && (value_of(thread, inst->guard) & 1) == inst->is_guard_negated)
            continue;
        if (inst->opcode == PTX_ret)
            thread->next = NULL;
        else if (inst->opcode == PTX_bra)
            thread->next = &group->kernel->code.items[operands[0]->value];
        else if (inst->opcode == PTX_mov || inst->opcode == PTX_cvta)
            move(thread, inst);
        else if (inst->opcode == PTX_ld || inst->opcode == PTX_st || inst->opcode == PTX_atom)
            access_memory(group, thread, inst);
        else if (inst->opcode == PTX_cp)
            copy_later(group, thread, inst);
        else
            thread->registers[operands[0]->value] =
                ptx_compute(inst, value_of(thread, operands[1]), value_of(thread, operands[2]),
                            value_of(thread, operands[3]));
    }
}

/* False unless every thread of the warp that has not returned is at a shuffle. */
static bool shuffle(Thread *warp, int size) {
    Bits values[WARP] = {0};
    bool has_any = false;
    for (int lane = 0; lane < size; lane++) {
        if (waits_at(&warp[lane], PTX_bar))
            return false;
        if (warp[lane].next)
            values[lane] = value_of(&warp[lane], warp[lane].next->operands[1]);
        has_any |= warp[lane].next != NULL;
    }
    for (Thread *thread = warp; thread < warp + size; thread++) {
        if (!thread->next)
            continue;
        Operand *const *operands = thread->next++->operands;
        thread->registers[operands[0]->value] = values[value_of(thread, operands[2]) % WARP];
    }
    return has_any;
}

static void load_matrices(const Group *group, Thread *warp, const PtxInst *inst) {
    int count = inst->operand_count - 1;
    for (int m = 0; m < count; m++) {
        uint16_t matrix[8][8];
        for (int row = 0; row < 8; row++)
            memcpy(matrix[row],
                   locate(group, &warp[8 * m + row], inst, inst->operands[count], ROW_BYTES),
                   ROW_BYTES);
        for (int lane = 0; lane < WARP; lane++) {
            int across = lane / 4, along = lane % 4 * 2;
            warp[lane].registers[inst->operands[m]->value] =
                ptx_has(inst, WITH_trans)
                    ? matrix[along][across] | (Bits)matrix[along + 1][across] << 16
                    : matrix[across][along] | (Bits)matrix[across][along + 1] << 16;
        }
    }
}

static void multiply(Thread *warp, const PtxInst *inst) {
    Bits registers[WARP][10];
    for (int i = 0; i < WARP * 10; i++)
        registers[i / 10][i % 10] = value_of(&warp[i / 10], inst->operands[4 + i % 10]);
    ptx_multiply(inst, registers);
    for (int i = 0; i < WARP * 4; i++)
        warp[i / 4].registers[inst->operands[i % 4]->value] = registers[i / 4][6 + i % 4];
}

/* False unless the warp is at a matrix instruction. */
static bool run_matrix(const Group *group, Thread *warp, int size) {
    const PtxInst *inst = NULL;
    for (int lane = 0; lane < size; lane++)
        inst = waits_with_matrix(&warp[lane]) ? warp[lane].next : inst;
    if (!inst)
        return false;
    for (int lane = 0; lane < WARP; lane++)
        if (lane >= size || warp[lane].next++ != inst)
            ptx_fail("only part of a warp reaches a matrix instruction");
    if (inst->opcode == PTX_mma)
        multiply(warp, inst);
    else
        load_matrices(group, warp, inst);
    return true;
}

static void run_group(const Group *group) {
    for (bool goes_on = true; goes_on;) {
        for (int first = 0; first < group->size; first += WARP) {
            int size = MIN(WARP, group->size - first);
            do {
                for (int lane = 0; lane < size; lane++)
                    run_thread(group, &group->threads[first + lane]);
            } while (run_matrix(group, &group->threads[first], size) ||
                     shuffle(&group->threads[first], size));
        }
        goes_on = false;
        for (Thread *thread = group->threads; thread < group->threads + group->size; thread++) {
            if (waits_at(thread, PTX_shfl))
                ptx_fail("part of a warp waits at a barrier, and the rest at a shuffle");
            goes_on |= thread->next != NULL;
            thread->next += thread->next != NULL;
        }
    }
}

static void set_ids(Bits *ids, Bits number, Bits across, Bits down) {
    ids[0] = number % across;
    ids[1] = number / across % down;
    ids[2] = number / across / down;
}

void ptx_run(const PtxKernel *kernel, const unsigned *groups, const int *size, const char *params) {
    Arena arena = {0};
    Group group = {kernel,
                   params,
                   NEW_ARRAY(&arena, char, kernel->shared_bytes),
                   NULL,
                   size[0] * size[1] * size[2],
                   &arena};
    group.threads = NEW_ARRAY(&arena, Thread, group.size);
    for (int t = 0; t < group.size; t++) {
        Thread *thread = &group.threads[t];
        thread->registers = NEW_ARRAY(&arena, Bits, kernel->register_count);
        thread->local = NEW_ARRAY(&arena, char, kernel->local_bytes);
        memset(thread->local, JUNK, kernel->local_bytes);
        set_ids(thread->registers + REGISTER_TID, (Bits)t, (Bits)size[0], (Bits)size[1]);
        for (int axis = 0; axis < 3; axis++)
            thread->registers[REGISTER_NTID + axis] = (Bits)size[axis];
    }
    for (Bits g = 0; g < (Bits)groups[0] * groups[1] * groups[2]; g++) {
        memset(group.shared, JUNK, kernel->shared_bytes);
        for (int t = 0; t < group.size; t++) {
            group.threads[t].next = kernel->code.items;
            group.threads[t].copies.count = 0;
            set_ids(group.threads[t].registers + REGISTER_CTAID, g, groups[0], groups[1]);
        }
        run_group(&group);
    }
    arena_release(&arena);
}
