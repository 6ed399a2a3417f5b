#include "checker/clang.h"

#include "base/dl.h"
#include "base/files.h"
#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>

enum { OLDEST_VERSION = 14, NEWEST_VERSION = 30, MOST_ERRORS = 5 };
enum { SEVERITY_OF_ERRORS = 3, SHOW_LINE_AND_COLUMN = 1 | 2 };

/* As in clang-c/Index.h, whose interface is stable. The build needs no header this way. */
typedef struct ClangString {
    const void *data;
    unsigned flags;
} ClangString;

typedef struct UnsavedFile {
    const char *name, *contents;
    unsigned long length;
} UnsavedFile;

/* clang-format off */
#define CLANG_FUNCTIONS(X) \
    X(void *,       createIndex,            (int, int)) \
    X(void,         disposeIndex,           (void *)) \
    X(int,          parseTranslationUnit2,  (void *, const char *, const char *const *, int, UnsavedFile *, \
                                             unsigned, unsigned, void **)) \
    X(void,         disposeTranslationUnit, (void *)) \
    X(unsigned,     getNumDiagnostics,      (void *)) \
    X(void *,       getDiagnostic,          (void *, unsigned)) \
    X(int,          getDiagnosticSeverity,  (void *)) \
    X(ClangString,  formatDiagnostic,       (void *, unsigned)) \
    X(void,         disposeDiagnostic,      (void *)) \
    X(const char *, getCString,             (ClangString)) \
    X(void,         disposeString,          (ClangString))
/* clang-format on */

#define AS_FIELD(Result, name, params) Result(*name) params;
struct Clang {
    CLANG_FUNCTIONS(AS_FIELD)
    const char *file;
    StringList options;
};

static bool bind_library(Clang *clang, Diags *diags) {
#define AS_SYMBOL(Result, name, params) {"clang_" #name, offsetof(Clang, name)},
    static const Symbol symbols[] = {CLANG_FUNCTIONS(AS_SYMBOL)};
    const char *chosen = getenv("GYRE_LIBCLANG");
    if (chosen)
        return dl_bind(clang, chosen, symbols, COUNT_OF(symbols), diags);
    StringList names = {0};
    for (int version = NEWEST_VERSION; version >= OLDEST_VERSION; version--)
        split(
            diags->arena,
            arena_printf(diags->arena,
                         "/usr/lib/llvm-%d/lib/libclang.so.1 /usr/lib/llvm-%d/lib/libclang-%d.so.1",
                         version, version, version),
            " ", &names);
    split(diags->arena, "libclang.so /Library/Developer/CommandLineTools/usr/lib/libclang.dylib",
          " ", &names);
    for (int i = 0; i < names.count; i++)
        if (dl_bind(clang, names.items[i], symbols, COUNT_OF(symbols),
                    &(Diags){.arena = diags->arena}))
            return true;
    return diag_error(diags,
                      "--clang needs libclang %d or later: install it, or give its path in "
                      "GYRE_LIBCLANG",
                      OLDEST_VERSION);
}

/* OpenCL's types are in a header that lies near the library, which does not look for it itself. */
static bool add_own_headers(Clang *clang, Diags *diags) {
    void *function;
    memcpy(&function, &clang->createIndex, sizeof function);
    Dl_info library = {.dli_fname = ""};
    dladdr(function, &library);
    const char *path = library.dli_fname;
    glob_t found = {0};
    bool is_found =
        glob(arena_printf(diags->arena, "%.*s{.,../lib}/clang/*/include/opencl-c-base.h",
                          (int)(file_name(path) - path), path),
             GLOB_BRACE, NULL, &found) == 0;
    if (is_found) {
        const char *header = found.gl_pathv[found.gl_pathc - 1];
        PUSH(diags->arena, clang->options,
             arena_printf(diags->arena, "-I%.*s", (int)(file_name(header) - header), header));
    }
    globfree(&found);
    return is_found ||
           diag_error(diags, "--clang needs libclang's headers, which are not beside %s", path);
}

Clang *clang_open(const Sdk *sdk, DialectId dialect, Diags *diags) {
    Arena *arena = diags->arena;
    Clang *clang = NEW(arena, Clang);
    if (dialect != DIALECT_OPENCL && dialect != DIALECT_METAL) {
        diag_error(diags,
                   "--clang reads OpenCL C and MSL, so it needs --target opencl, cpu or metal");
        return NULL;
    }
    bool is_metal = dialect == DIALECT_METAL;
    clang->file = is_metal ? "generated.metal" : "generated.cl";
    split(arena,
          is_metal ? "-target spir64 -x clcpp -cl-no-stdinc" : "-target spir64 -x cl -cl-std=CL1.2",
          " ", &clang->options);
    PUSH(arena, clang->options, arena_printf(arena, "-I%s/share/gyre/include", sdk->root));
    return bind_library(clang, diags) && (is_metal || add_own_headers(clang, diags)) ? clang : NULL;
}

static void put_errors(const Clang *clang, void *unit, Text *out) {
    int shown = 0;
    for (unsigned i = 0; i < clang->getNumDiagnostics(unit) && shown < MOST_ERRORS; i++) {
        void *diagnostic = clang->getDiagnostic(unit, i);
        if (clang->getDiagnosticSeverity(diagnostic) >= SEVERITY_OF_ERRORS) {
            ClangString text = clang->formatDiagnostic(diagnostic, SHOW_LINE_AND_COLUMN);
            text_printf(out, "%s%s", shown++ > 0 ? "\n" : "", clang->getCString(text));
            clang->disposeString(text);
        }
        clang->disposeDiagnostic(diagnostic);
    }
}

const char *clang_errors(const Clang *clang, Arena *arena, const char *source) {
    Text errors = {.arena = arena};
    UnsavedFile file = {clang->file, source, strlen(source)};
    void *index = clang->createIndex(0, 0), *unit = NULL;
    int status = clang->parseTranslationUnit2(index, file.name, clang->options.items,
                                              clang->options.count, &file, 1, 0, &unit);
    if (status == 0) {
        put_errors(clang, unit, &errors);
        clang->disposeTranslationUnit(unit);
    } else {
        text_printf(&errors, "libclang fails with code %d", status);
    }
    clang->disposeIndex(index);
    return errors.length > 0 ? text_string(&errors) : NULL;
}
