/* The SDK that a command belongs to, and the JDK that it uses. */
#pragma once

#include "base/diag.h"
#include "base/string_list.h"

/* The release of TornadoVM whose API this is. */
#define API_VERSION "5.2.0"

enum { OLDEST_JAVA = 21 };

typedef struct Sdk {
    const char *root;
    const char *modules; /* The folder of every module's jar. */
    StringList api_jars; /* Those of them that a class path needs. */
    const char *java_home;
    int java_version;
} Sdk;

/* `root` is NULL for the SDK that holds the running program. The JDK is the first of
 * version 21 or later among JAVA_HOME, the one that built an SDK that is not installed, the one on
 * PATH and those in the usual folders. */
MUST_USE bool sdk_open(Arena *arena, const char *root, Sdk *sdk, Diags *diags);
/* 0 if `home` is NULL or no JDK. */
int jdk_version(Arena *arena, const char *home);
/* On JDK 21 MemorySegment, which the API names, is a preview feature. */
bool sdk_needs_preview(const Sdk *sdk);
/* Appends a class path's entries, with each `*` replaced by the jars that it stands for. */
void split_class_path(Arena *arena, const char *class_path, StringList *entries);
/* Appends the paths in a folder whose names match a shell pattern, in any case. */
void add_matches(Arena *arena, const char *folder, const char *pattern, StringList *paths);
