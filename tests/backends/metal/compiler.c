/* Compiles MSL for the host with Clang. Clang ignores Metal's attributes, so each kernel gets a
 * function that passes it what they ask for. */
#include "tests/backends/metal/stand_in.h"

#include "base/files.h"
#include "jvm/child.h"
#include <dlfcn.h>

static const char kernel_start[] = "kernel void ",
                  limit_start[] = "max_total_threads_per_threadgroup(";

/* A parameter is `TYPE name`, with `[[attribute]]` or in the next free slot. */
static void put_argument(Text *out, const char *parameter, Kernel *kernel, long *slot) {
    const char *attribute = strstr(parameter, "[[");
    size_t type_length = strcspn(parameter, "*&");
    if (!parameter[type_length]) {
        CHECK(attribute);
        const char *name = arena_strndup(out->arena, attribute + 2, strcspn(attribute + 2, "]"));
        text_printf(out, "uint3{ids->%s[0], ids->%s[1], ids->%s[2]}", name, name, name);
        return;
    }
    if (attribute) {
        CHECK(starts_with(attribute,
                          strstr(parameter, "threadgroup ") ? "[[threadgroup(" : "[[buffer("));
        *slot = strtol(strchr(attribute, '(') + 1, NULL, 10);
    }
    CHECK(*slot < SLOT_COUNT && !kernel->uses_slot[*slot]);
    kernel->uses_slot[*slot] = true;
    text_printf(out, "%s(%.*s *)slots[%ld]", parameter[type_length] == '&' ? "*" : "",
                (int)type_length, parameter, *slot);
    ++*slot;
}

static int thread_limit(const char *source, const char *start) {
    const char *line = start - (start > source);
    while (line > source && line[-1] != '\n')
        line--;
    char *at = strstr(line, limit_start);
    if (!at || at > start)
        return MAX_THREADS;
    long limit = strtol(at + strlen(limit_start), &at, 10);
    while (starts_with(at, " * "))
        limit *= strtol(at + 3, &at, 10);
    return (int)limit;
}

static void find_kernels(Arena *arena, const char *source, Library *library, Text *callers) {
    for (const char *start = source; (start = strstr(start, kernel_start)); start++) {
        const char *name = start + strlen(kernel_start), *open = strchr(name, '(');
        const char *close = open ? strstr(open, ") {") : NULL;
        if (!close)
            continue;
        Kernel kernel = {.name = arena_strndup(arena, name, (size_t)(open - name)),
                         .max_threads = thread_limit(source, start),
                         .threads_meet =
                             strstr(close, "threadgroup_barrier") || strstr(close, "simd_")};
        StringList parameters = {0};
        split(arena, arena_strndup(arena, open + 1, (size_t)(close - open - 1)), ",", &parameters);
        text_printf(callers,
                    "extern \"C\" void run_%s(const ulong *slots, const ThreadIds *ids) { %s(",
                    kernel.name, kernel.name);
        long slot = 0;
        for (int i = 0; i < parameters.count; i++) {
            text_puts(callers, i > 0 ? ", " : "");
            put_argument(callers, parameters.items[i], &kernel, &slot);
        }
        text_puts(callers, "); }\n");
        PUSH(arena, library->kernels, kernel);
    }
}

/* Metal contracts by default, and so does this command. */
static bool run_clang(const char *folder, const char *source, StringList options, Text *output) {
    Arena *arena = output->arena;
    const char *path = arena_printf(arena, "%s/program_source", folder);
    CHECK(write_file(path, source, strlen(source)));
    StringList command = {0};
    split(arena, "clang -cl-no-stdinc -march=native -O0 -ffp-contract=on -fPIC -w -x clcpp", " ",
          &command);
    PUSH(arena, command, "-I" SOURCE_FOLDER "/checker/include");
    PUSH(arena, command, path);
    push_all(arena, &command, &options);
    return child_run(&command, (ChildSetup){0}, output) == 0;
}

static const char *build(Arena *arena, const char *folder, const char *source, bool is_fast,
                         Library *library) {
    Text callers = {.arena = arena}, output = {.arena = arena}, expanded = {.arena = arena};
    find_kernels(arena, source, library, &callers);
    /* Macros may hide the signatures. */
    if (library->kernels.count == 0 &&
        run_clang(folder, source, (StringList){(const char *[]){"-E", "-P"}, 2, 2}, &expanded))
        find_kernels(arena, text_string(&expanded), library, &callers);
    Dl_info self;
    CHECK(dladdr(kernel_start, &self));
    const char *binary = arena_printf(arena, "%s/kernels.so", folder);
    const char *options[] = {is_fast ? "-ffast-math" : "-fno-math-errno",
                             "-shared",
                             "-nostdlib",
                             "-Wl,-Bsymbolic",
                             "-o",
                             binary,
                             "-x",
                             "none",
                             self.dli_fname,
                             "-lm"};
    const char *whole =
        arena_printf(arena, "%s\n#include \"%s\"\n%s", source,
                     SOURCE_FOLDER "/tests/backends/metal/library.metal", text_string(&callers));
    if (!run_clang(folder, whole, (StringList){options, COUNT_OF(options), COUNT_OF(options)},
                   &output))
        return text_string(&output);
    library->handle = dlopen(binary, RTLD_NOW);
    if (!library->handle)
        FAIL("%s", dlerror());
    for (int i = 0; i < library->kernels.count; i++) {
        Kernel *kernel = &library->kernels.items[i];
        void *caller = dlsym(library->handle, arena_printf(arena, "run_%s", kernel->name));
        CHECK(caller);
        memcpy(&kernel->run, &caller, sizeof caller);
    }
    return NULL;
}

const char *compile_library(Arena *arena, const char *source, bool is_fast, Library *library) {
    char folder[] = "/tmp/gyre-metal-XXXXXX";
    CHECK(mkdtemp(folder));
    const char *complaints = build(arena, folder, source, is_fast, library);
    remove_tree(folder);
    return complaints;
}
