/* The SDK, the JDK and each module's class path. */
#include "base/files.h"
#include "jvm/jdk_search.h"
#include "lsp/model/workspace.h"
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

/* The setting, else the SDK's own choice if that is new enough, else one that is installed. */
static bool open_sdk(Workspace *w, Diags *problems) {
    Toolchain *tools = &w->tools;
    Arena *arena = &tools->arena;
    Sdk *sdk = &tools->sdk;
    const char *home = w->settings.jdk;
    if (home && (jdk_version(arena, home) < OLDEST_JAVA || !has_javac(arena, home)))
        return diag_error(problems, "the setting `jdk` is %s, which is not a JDK %d or later", home,
                          OLDEST_JAVA);
    Diags own = {.arena = arena};
    bool is_open = sdk_open(arena, w->settings.sdk, sdk, &own);
    if (sdk->api_jars.count == 0)
        return diag_error(problems, "%s (see the setting `sdk`)", own.list.items[0]->message);
    bool has_jdk = is_open && has_javac(arena, sdk->java_home);
    if (!home && (!has_jdk || sdk->java_version < tools->wanted_version))
        home = find_jdk(arena, MAX(tools->wanted_version, OLDEST_JAVA));
    if (!home && !has_jdk)
        home = find_jdk(arena, OLDEST_JAVA);
    if (home) {
        sdk->java_home = arena_strdup(arena, home);
        sdk->java_version = jdk_version(arena, home);
    }
    return home || has_jdk ||
           diag_error(problems, "no JDK %d or later was found: name one in the setting `jdk`",
                      OLDEST_JAVA);
}

const Sdk *tools_open(Workspace *w) {
    Toolchain *tools = &w->tools;
    if (!tools->has_tried) {
        tools->has_tried = true;
        tools->wanted_version = w->wanted_version;
        tools->problems = (Diags){.arena = &tools->arena};
        tools->is_open = open_sdk(w, &tools->problems) &&
                         explanations_load(&tools->sdk, &tools->explanations, &tools->problems);
        if (!tools->is_open) {
            client_show(w->client, MESSAGE_ERROR, "Gyre cannot check kernels: %s",
                        tools->problems.list.items[0]->message);
            return NULL;
        }
        tools->platform = class_path_open(&tools->arena, &tools->sdk, &tools->problems);
        tools->helper = (JavacHelper){.sdk = &tools->sdk, .tree_kinds = SYNTAX_TREE_KINDS};
        client_log(w->client, MESSAGE_INFO, "Using the SDK in %s and the JDK in %s",
                   tools->sdk.root, tools->sdk.java_home);
    }
    return tools->is_open ? &tools->sdk : NULL;
}

static void close_libraries(Module *module) {
    if (module->libraries)
        class_path_close(module->libraries);
    module->libraries = NULL;
    arena_release(&module->library_arena);
}

void tools_reset(Workspace *w) {
    for (int i = 0; i < w->modules.count; i++) {
        Module *module = w->modules.items[i];
        close_libraries(module);
        arena_release(&module->arena);
        *module = (Module){.folder = module->folder};
    }
    javac_helper_stop(&w->tools.helper);
    if (w->tools.platform)
        class_path_close(w->tools.platform);
    arena_release(&w->tools.arena);
    w->tools = (Toolchain){0};
    for (int i = 0; i < w->units.count; i++) {
        Unit *unit = w->units.items[i];
        unit->module = NULL;
        unit->is_stale = unit->needs_check = true;
    }
}

void tools_suit(Workspace *w, Unit *unit) {
    int version = module_of(w, unit)->build.java_version;
    if (w->tools.is_open && !w->settings.jdk &&
        version > MAX(w->tools.sdk.java_version, w->tools.wanted_version))
        tools_reset(w);
}

const char *project_folder(Workspace *w, Arena *arena, const Unit *unit) {
    const char *top = workspace_folder_of(w, unit->path);
    for (char *at = arena_strdup(arena, unit->path); !equals(at, top ? top : "/");)
        if (has_build_file(arena, at = dirname(at)))
            return at;
    if (top)
        return top;
    const char *name = arena_printf(arena, "%s%s", unit->package, file_name(unit->path));
    const char *root = root_folder(arena, unit->path, name);
    char *folder = dirname(arena_printf(arena, "%sx", root ? root : unit->path));
    return equals(file_name(folder), "src") ? dirname(folder) : folder;
}

static Build read_build(Workspace *w, Arena *arena, const char *folder) {
    Arena scratch = {0};
    Build found = build_read(&scratch, folder), build = {.java_version = found.java_version};
    StringList entries = {0};
    push_all(&scratch, &entries, &w->settings.class_path);
    push_all(&scratch, &entries, &found.class_path);
    for (int i = 0; i < entries.count; i++)
        PUSH(arena, build.class_path, arena_strdup(arena, entries.items[i]));
    arena_release(&scratch);
    return build;
}

static uint64_t stamp_of(const Build *build) {
    uint64_t hash = hash_bytes(HASH_START, &build->java_version, sizeof build->java_version);
    for (int i = 0; i < build->class_path.count; i++) {
        struct stat status;
        hash = hash_string(hash, build->class_path.items[i]);
        if (stat(build->class_path.items[i], &status) == 0 && S_ISREG(status.st_mode))
            hash = hash_bytes(hash, &status.st_mtim, sizeof status.st_mtim);
    }
    return hash;
}

static Module *module_in(Workspace *w, const char *folder) {
    for (int i = 0; i < w->modules.count; i++)
        if (equals(w->modules.items[i]->folder, folder))
            return w->modules.items[i];
    Module *module = NEW(&w->arena, Module);
    module->folder = arena_strdup(&w->arena, folder);
    PUSH(&w->arena, w->modules, module);
    return module;
}

Module *module_of(Workspace *w, Unit *unit) {
    Arena scratch = {0};
    Module *module = unit->module =
        unit->module ? unit->module : module_in(w, project_folder(w, &scratch, unit));
    arena_release(&scratch);
    if (!module->is_read) {
        module->is_read = true;
        module->build = read_build(w, &module->arena, module->folder);
        module->stamp = stamp_of(&module->build);
        w->wanted_version = MAX(w->wanted_version, module->build.java_version);
    }
    return module;
}

const ClassFile *module_find_class(Workspace *w, Module *module, const char *name) {
    if (!module->libraries) {
        module->problems = (Diags){.arena = &module->library_arena};
        module->libraries =
            class_path_open(&module->library_arena, &w->tools.sdk, &module->problems);
        for (int i = 0; i < module->build.class_path.count; i++) {
            const char *entry = module->build.class_path.items[i];
            if (is_folder(entry))
                class_path_add_folder(module->libraries, entry);
            else if (access(entry, F_OK) == 0)
                class_path_add_jar(module->libraries, entry);
        }
    }
    const ClassFile *cls = class_path_find(module->libraries, name);
    if (module->problems.list.count > 0)
        client_log(w->client, MESSAGE_WARNING, "%s", diags_text(&module->problems));
    module->problems.list.count = 0;
    return cls;
}

void modules_refresh(Workspace *w, bool rereads) {
    Arena scratch = {0};
    bool has_changed = false;
    for (int i = 0; i < w->modules.count && !has_changed; i++) {
        Module *module = w->modules.items[i];
        /* A build may have rewritten the classes in a folder. */
        close_libraries(module);
        Build build =
            rereads && module->is_read ? read_build(w, &scratch, module->folder) : module->build;
        has_changed = module->is_read && stamp_of(&build) != module->stamp;
    }
    for (int i = 0; rereads && i < w->units.count && !has_changed; i++) {
        const Unit *unit = w->units.items[i];
        has_changed = unit->module && unit->is_open &&
                      !equals(unit->module->folder, project_folder(w, &scratch, unit));
    }
    arena_release(&scratch);
    if (has_changed)
        tools_reset(w);
}
