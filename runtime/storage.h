/* The contents that an array has on devices, and moving them to and from the host. */
#pragma once

#include "runtime/items.h"
#include "runtime/ports.h"

typedef struct Copy Copy;

typedef enum {
    PLACE_DEVICE,   /* Device memory, reached by copy commands. */
    PLACE_HOST,     /* A host buffer that kernels address, reached by memcpy. */
    PLACE_IN_ARRAY, /* The native array's own memory. */
} Placement;

struct Copy {
    Port *port;
    Placement placement;
    Buffer *buffer;
    Block block;  /* What `buffer` is, unless that is a pin's. */
    Block bounce; /* Pinned memory on the way to and from a small device buffer. */
    uint64_t serial;
    bool is_current;
    Lane *lane;          /* That of the last command on it, */
    uint64_t lane_waits; /* which has run if the lane has been waited for since. */
    Copy *next;
};

/* While no copy is current, the contents are the host's. */
struct Storage {
    Item *item;
    const Graph *owner;
    size_t offset, bytes; /* The part of the item that it holds: all, except in a batch. */
    Copy *copies;
    bool is_modified; /* By a device. */
    uint64_t version; /* Changes whenever the contents may have. */
    Step *recompute;  /* A fused step that skipped the stores. */
    bool has_start, needs_start;
    Bits start; /* Of a @Reduce array. */
    Storage *next;
};

/* An array or a written field, as one graph's schedule uses it. */
struct Slot {
    Item *item;
    Declaration declared;
    Storage *storage;
    int use_count, first_writer, lane_mask;
    bool is_written, is_streamed, starts_overwritten, reads_reduce_start;
    bool is_shared; /* With other graphs. */
    bool is_on_one_device;
    bool may_be_in_array; /* No program could tell the array from a copy. */
    bool feeds_recompute; /* Its copy must stay as it is until the next execution. */
    bool is_chunked;
    bool is_repeated; /* It has been transferred before, so pinning it pays. */
    Label label;
};

static inline bool slot_has(const Slot *slot, int modes) {
    return slot->declared.modes & modes;
}

Storage *item_storage(Item *item, const Graph *owner);
void item_free_storages(Plan *plan, Item *item);
/* No queued work may use them. */
void storage_free_copies(Plan *plan, Storage *storage);

/* NULL while the contents are the host's. */
Copy *storage_current(const Storage *storage);
/* Makes the host's contents the current ones. */
void storage_invalidate(Storage *storage);
void storage_written(Storage *storage, Copy *copy);
/* Returns the slot's copy for the lane's next command, with its contents on their way there.
 * If that command overwrites it, the copy may be left without them, and is not current then. */
Copy *slot_acquire(Plan *plan, Slot *slot, Lane *lane, bool overwrites);

/* The registration of a native array's memory with the port's device. NULL if there can be none. */
Buffer *slot_pin(Plan *plan, Slot *slot, Port *port);

/* ---- transfer.c ---- */

/* Bytes of a slot's storage on their way to the host. */
typedef struct Download {
    Slot *slot;
    size_t offset, bytes;
    bool is_eager; /* The host array may change before the download is finished. */
} Download;

MUST_USE bool copy_upload(Plan *plan, Slot *slot, Copy *copy, Lane *lane);
MUST_USE bool copy_set_start(Plan *plan, Slot *slot, Copy *copy, Lane *lane);
/* Waits for the plan's work before and after. */
MUST_USE bool copy_migrate(Plan *plan, Slot *slot, Copy *to, Copy *from, Lane *lane);
/* Begin, wait for the current copy's lane, finish, and wait again. */
MUST_USE bool download_begin(Plan *plan, Download download);
MUST_USE bool download_finish(Plan *plan, Download download);
/* All of that at once, if a device has written the storage. */
MUST_USE bool download_now(Plan *plan, Slot *slot, size_t offset, size_t bytes);
/* Leaves the current contents in the host's array, and none on a device. */
MUST_USE bool slot_bring_home(Plan *plan, Slot *slot);
