#include "jvm/jar.h"

#include "base/name_table.h"
#include <errno.h>
#include <minizip/unzip.h>
#include <stdio.h>

/* A small archive can claim to hold any amount. */
enum { MAX_ENTRY_BYTES = 32 << 20 };

typedef struct JarEntry {
    const char *name;
    int64_t index;
    unz64_file_pos position;
} JarEntry;

struct Jar {
    const char *path;
    unzFile zip; /* NULL for an archive with no entries, which minizip refuses. */
    LIST(JarEntry *) entries;
    NameTable by_name;
};

static void *use_open_file(void *file, const void *path, int mode) {
    (void)path, (void)mode;
    return file;
}

static bool is_empty_archive(FILE *file) {
    static const char end_record[22] = "PK\5\6";
    char start[sizeof end_record];
    return fread(start, sizeof start, 1, file) == 1 && !memcmp(start, end_record, sizeof start);
}

static bool list_entries(Arena *arena, Jar *jar) {
    char name[UINT16_MAX + 1];
    int status = unzGoToFirstFile(jar->zip);
    for (; status == UNZ_OK; status = unzGoToNextFile(jar->zip)) {
        JarEntry *entry = NEW(arena, JarEntry);
        if (unzGetCurrentFileInfo64(jar->zip, NULL, name, sizeof name, NULL, 0, NULL, 0) !=
                UNZ_OK ||
            unzGetFilePos64(jar->zip, &entry->position) != UNZ_OK)
            return false;
        entry->name = arena_strdup(arena, name);
        entry->index = jar->entries.count;
        PUSH(arena, jar->entries, entry);
        void **slot = name_table_slot(&jar->by_name, name);
        *slot = *slot ? *slot : entry;
    }
    /* minizip takes a count of 65535 for one that overflowed, and reads on until it fails. */
    return status == UNZ_END_OF_LIST_OF_FILE || jar->entries.count == UINT16_MAX;
}

/* Returns why it cannot, or NULL. */
static const char *open_archive(Arena *arena, Jar *jar) {
    FILE *file = fopen(jar->path, "rbe");
    if (!file)
        return strerror(errno);
    if (is_empty_archive(file)) {
        fclose(file);
        return NULL;
    }
    zlib_filefunc64_def functions;
    fill_fopen64_filefunc(&functions);
    functions.zopen64_file = use_open_file;
    functions.opaque = file;
    jar->zip = unzOpen2_64(jar->path, &functions);
    if (!jar->zip)
        return "it is no zip archive, or is cut short";
    if (list_entries(arena, jar))
        return NULL;
    jar_close(jar);
    return "its list of entries is damaged";
}

Jar *jar_open(Arena *arena, const char *path, Diags *diags) {
    Jar *jar = NEW(arena, Jar);
    *jar = (Jar){.path = arena_strdup(arena, path), .by_name = {.arena = arena}};
    const char *cause = open_archive(arena, jar);
    if (cause)
        diag_error(diags, "%s: cannot read the jar: %s", path, cause);
    return cause ? NULL : jar;
}

void jar_close(Jar *jar) {
    if (jar->zip)
        unzClose(jar->zip);
}

int64_t jar_entry_count(const Jar *jar) {
    return jar->entries.count;
}

const char *jar_entry_name(const Jar *jar, int64_t index) {
    return jar->entries.items[index]->name;
}

int64_t jar_find(const Jar *jar, const char *name) {
    const JarEntry *entry = name_table_get(&jar->by_name, name);
    return entry ? entry->index : -1;
}

const char *jar_origin(Arena *arena, const Jar *jar, int64_t index) {
    return arena_printf(arena, "%s!/%s", jar->path, jar_entry_name(jar, index));
}

/* Returns why it cannot, or NULL. */
static const char *read_open_entry(unzFile zip, uint64_t stated_size, Text *bytes) {
    if (stated_size > MAX_ENTRY_BYTES)
        return "it is too large for a class file";
    char block[64 << 10];
    uint64_t total = 0;
    for (int size; total < stated_size; total += (uint64_t)size) {
        if ((size = unzReadCurrentFile(zip, block, sizeof block)) <= 0)
            return "its data is corrupt or cut short";
        text_append(bytes, block, (size_t)size);
    }
    return NULL;
}

bool jar_read(Jar *jar, int64_t index, Text *bytes, Diags *diags) {
    const char *cause = "its header is corrupt, or names an unknown compression";
    unz_file_info64 info;
    if (unzGoToFilePos64(jar->zip, &jar->entries.items[index]->position) == UNZ_OK &&
        unzGetCurrentFileInfo64(jar->zip, &info, NULL, 0, NULL, 0, NULL, 0) == UNZ_OK &&
        (info.compression_method == 0 || info.compression_method == Z_DEFLATED) &&
        unzOpenCurrentFile(jar->zip) == UNZ_OK) {
        cause = read_open_entry(jar->zip, info.uncompressed_size, bytes);
        if (unzCloseCurrentFile(jar->zip) == UNZ_CRCERROR && !cause)
            cause = "CRC error";
    }
    return !cause || diag_error(diags, "%s: damaged jar entry: %s",
                                jar_origin(diags->arena, jar, index), cause);
}
