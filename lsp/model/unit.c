#include "lsp/model/unit.h"

#include "base/files.h"
#include "checker/columns.h"
#include "checker/json.h"
#include "compiler/world.h"
#include "lsp/protocol/client.h"
#include "lsp/protocol/uri.h"
#include <errno.h>
#include <sys/stat.h>

enum { MAX_SOURCE_BYTES = 16 << 20 };

static size_t name_length(const char *at) {
    size_t length = 0;
    while (is_name_byte(at[length]))
        length++;
    return length;
}

/* The name that a line declares from its first column, or NULL. */
static const char *declared_name(Arena *arena, const char *line) {
    static const char *const keywords[] = {"class ", "interface ", "enum ", "record "};
    for (const char *at = line; islower((unsigned char)*at);) {
        for (size_t i = 0; i < COUNT_OF(keywords); i++) {
            if (starts_with(at, keywords[i])) {
                at += strlen(keywords[i]);
                return arena_strndup(arena, at, name_length(at));
            }
        }
        at += strspn(at, "abcdefghijklmnopqrstuvwxyz-");
        at += strspn(at, " ");
    }
    return NULL;
}

/* javac finds a class only in the file of its name, but a build compiles all files together. */
static StringList top_level_names(Arena *arena, const char *path, const char *text) {
    StringList names = {0};
    const char *file = file_name(path);
    PUSH(arena, names, arena_strndup(arena, file, strcspn(file, ".")));
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        const char *name = declared_name(arena, line);
        if (name && *name && !equals(name, names.items[0]))
            PUSH(arena, names, name);
    }
    return names;
}

void unit_take_text(Unit *unit, const char *text, bool keeps_text) {
    Arena old = unit->arena;
    unit->arena = (Arena){0};
    unit->buffer = keeps_text ? buffer_of(&unit->arena, text) : (Buffer){0};
    unit->text_hash = hash_string(HASH_START, text);
    unit->package = source_package(&unit->arena, text);
    unit->package_hash = hash_string(HASH_START, unit->package);
    unit->names = top_level_names(&unit->arena, unit->path, text);
    /* The end of the package's name, and all of the module's. */
    unit->mentions_api = strstr(text, "tornado.api") && !starts_with(unit->package, API_PACKAGE);
    arena_release(&old);
}

const char *unit_read_disk(Arena *arena, const Unit *unit) {
    struct stat status;
    Text text = {.arena = arena};
    if (stat(unit->path, &status) != 0)
        return NULL;
    errno = S_ISREG(status.st_mode) ? EFBIG : EINVAL;
    if (!S_ISREG(status.st_mode) || status.st_size > MAX_SOURCE_BYTES ||
        !read_file(unit->path, &text))
        return NULL;
    return to_utf8(arena, text_string(&text));
}

const Buffer *unit_buffer(Unit *unit) {
    if (!unit->buffer.text) {
        Arena scratch = {0};
        const char *text = unit_read_disk(&scratch, unit);
        unit->buffer = buffer_of(&unit->arena, text ? text : "");
        arena_release(&scratch);
    }
    return &unit->buffer;
}

bool unit_declares(const Unit *unit, const char *name) {
    for (int i = 0; i < unit->names.count; i++) {
        size_t length = strlen(unit->names.items[i]);
        if (starts_with(name, unit->names.items[i]) &&
            (name[length] == '\0' || name[length] == '$'))
            return true;
    }
    return false;
}

const ClassFile *unit_class(const Unit *unit, const char *name) {
    for (int i = 0; unit->compiled && i < unit->compiled->classes.count; i++)
        if (equals(unit->compiled->classes.items[i]->name, name))
            return unit->compiled->classes.items[i];
    return NULL;
}

const char *unit_uri(Arena *arena, const Unit *unit) {
    return unit->uri ? unit->uri : path_to_uri(arena, unit->path);
}

void unit_drop_compiled(Unit *unit) {
    if (unit->compiled)
        arena_release(&unit->compiled->arena);
    unit->compiled = NULL;
}

bool units_have(const Units *units, const Unit *unit) {
    for (int i = 0; i < units->count; i++)
        if (units->items[i] == unit)
            return true;
    return false;
}

cJSON *extent_range(const Extent *extent) {
    const Buffer *buffer = unit_buffer(extent->unit);
    cJSON *range = cJSON_CreateObject();
    cJSON_AddItemToObject(range, "start", buffer_position(buffer, extent->start));
    cJSON_AddItemToObject(range, "end", buffer_position(buffer, extent->end));
    return range;
}

cJSON *extent_location(Arena *arena, const Extent *extent) {
    cJSON *location = json_with("uri", unit_uri(arena, extent->unit));
    cJSON_AddItemToObject(location, "range", extent_range(extent));
    return location;
}
