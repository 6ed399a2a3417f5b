/* The JDKs that are installed on this machine. */
#pragma once

#include "base/arena.h"

/* The oldest JDK of at least that version in the usual folders, or NULL. */
const char *find_jdk(Arena *arena, int version);
/* The home of the first `java` on PATH, or NULL. */
const char *jdk_on_path(Arena *arena);
bool has_javac(Arena *arena, const char *home);
const char *home_folder(void);
