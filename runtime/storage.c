#include "runtime/events.h"
#include "runtime/schedule.h"

#include <stdlib.h>

/* Beyond this many passes over it, even a small array is better off in device memory. */
enum { MAX_PASSES_OVER_HOST = 2 };

struct Pin {
    Device *device;
    Buffer *buffer; /* NULL if the driver refused. */
    jobject hold;
    Pin *next;
};

Storage *item_storage(Item *item, const Graph *owner) {
    for (Storage *storage = item->storages; storage; storage = storage->next)
        if (storage->owner == owner)
            return storage;
    Storage *storage = NEW(&item->arena, Storage);
    *storage =
        (Storage){.item = item, .owner = owner, .bytes = item_bytes(item), .next = item->storages};
    return item->storages = storage;
}

Buffer *slot_pin(Plan *plan, Slot *slot, Port *port) {
    Item *item = slot->item;
    Device *device = port->device;
    if (!item->address || item->is_adopted || item->length == 0 || !port->can_register)
        return NULL;
    for (Pin *pin = item->pins; pin; pin = pin->next)
        if (pin->device == device)
            return pin->buffer;
    Diags refusal = {.arena = &plan->call->arena};
    int64_t start = tracer_clock(&plan->tracer);
    Pin *pin = NEW(&item->arena, Pin);
    *pin = (Pin){.device = device,
                 .buffer = buffer_register(device, item->address, item_bytes(item), &refusal),
                 .next = item->pins};
    /* Were the array collected first, a GPU would take the next one at its address for it. */
    if (pin->buffer && !device->shares_host_memory)
        pin->hold = JNI(plan->call, NewGlobalRef, item->reference);
    item->pins = pin;
    note_array(plan, start, TRACE_PIN, slot, item_bytes(item));
    return pin->buffer;
}

static void copy_free(Plan *plan, Copy *copy) {
    port_free(plan, &copy->block);
    port_free(plan, &copy->bounce);
    free(copy);
}

void storage_free_copies(Plan *plan, Storage *storage) {
    while (storage->copies) {
        Copy *copy = storage->copies;
        storage->copies = copy->next;
        copy_free(plan, copy);
    }
}

void item_free_storages(Plan *plan, Item *item) {
    for (Storage *storage = item->storages; storage; storage = storage->next)
        storage_free_copies(plan, storage);
    for (Pin *pin = item->pins; pin; pin = pin->next) {
        buffer_free(pin->buffer);
        JNI(plan->call, DeleteGlobalRef, pin->hold);
    }
}

Copy *storage_current(const Storage *storage) {
    Copy *copy = storage->copies;
    while (copy && !copy->is_current)
        copy = copy->next;
    return copy;
}

void storage_written(Storage *storage, Copy *written) {
    for (Copy *copy = storage->copies; copy; copy = copy->next)
        copy->is_current = copy == written;
    storage->is_modified = written != NULL;
    storage->recompute = NULL;
    storage->version++;
}

void storage_invalidate(Storage *storage) {
    storage_written(storage, NULL);
}

static Placement choose_placement(Plan *plan, Slot *slot, Port *port) {
    if (plan_is_profiled(plan) || !port->addresses_host)
        return PLACE_DEVICE;
    bool is_small = item_bytes(slot->item) <= SMALL_BYTES;
    bool one_pass_is_cheaper = !is_small && slot->is_streamed && slot->use_count == 1;
    if (slot->may_be_in_array &&
        (port->shares_host_memory || (one_pass_is_cheaper && slot->is_repeated)) &&
        slot_pin(plan, slot, port))
        return PLACE_IN_ARRAY;
    bool skips_commands = is_small && slot->is_streamed && !slot->is_shared &&
                          slot->use_count <= MAX_PASSES_OVER_HOST &&
                          slot_has(slot, MODE_IN_EVERY | MODE_OUT_EVERY);
    return port->shares_host_memory || skips_commands ? PLACE_HOST : PLACE_DEVICE;
}

static Copy *add_copy(Plan *plan, Slot *slot, Port *port, Placement placement) {
    Storage *storage = slot->storage;
    Block block = {0};
    if (placement != PLACE_IN_ARRAY &&
        !port_alloc(plan, port, placement == PLACE_HOST ? BLOCK_HOST : BLOCK_DEVICE, storage->bytes,
                    &block))
        return NULL;
    Copy *copy = malloc(sizeof *copy);
    if (!copy) {
        port_free(plan, &block);
        diag_error(plan_diags(plan), "the host is out of memory");
        return NULL;
    }
    *copy = (Copy){.port = port,
                   .placement = placement,
                   .buffer = block.buffer ? block.buffer : slot_pin(plan, slot, port),
                   .block = block,
                   .serial = ++plan->serial,
                   .next = storage->copies};
    return storage->copies = copy;
}

/* The first copy is new, and takes the place of any on its device. */
static bool retire_older_copies(Plan *plan, const Slot *slot) {
    Copy *newest = slot->storage->copies;
    if (newest->next && !plan_settle(plan))
        return false;
    for (Copy **link = &newest->next; *link;) {
        Copy *copy = *link;
        if (copy->port == newest->port || (slot->is_on_one_device && !slot->is_shared)) {
            *link = copy->next;
            copy_free(plan, copy);
        } else {
            link = &copy->next;
        }
    }
    return true;
}

static bool fill(Plan *plan, Slot *slot, Copy *copy, Lane *lane, bool overwrites) {
    Copy *source = storage_current(slot->storage);
    /* Contents that only a device has must outlast a fault before the command that overwrites. */
    if (copy->is_current || (overwrites && (!source || copy->placement == PLACE_IN_ARRAY)))
        return true;
    copy->is_current =
        source ? copy_migrate(plan, slot, copy, source, lane) : copy_upload(plan, slot, copy, lane);
    return copy->is_current;
}

Copy *slot_acquire(Plan *plan, Slot *slot, Lane *lane, bool overwrites) {
    Storage *storage = slot->storage;
    if (storage->recompute && !overwrites && !step_recompute(plan, storage->recompute))
        return NULL;
    Placement placement = choose_placement(plan, slot, lane->port);
    Copy *copy = storage->copies;
    while (copy && (copy->port != lane->port || copy->placement != placement))
        copy = copy->next;
    bool is_new = !copy;
    copy = is_new ? add_copy(plan, slot, lane->port, placement) : copy;
    if (!copy || !fill(plan, slot, copy, lane, overwrites) ||
        (is_new && !retire_older_copies(plan, slot)) ||
        (storage->needs_start && !overwrites && !copy_set_start(plan, slot, copy, lane)))
        return NULL;
    storage->needs_start = false;
    copy->lane = lane;
    copy->lane_waits = lane->waits;
    return copy;
}
