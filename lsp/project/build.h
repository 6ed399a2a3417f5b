/* What a build's files say, read without running them. */
#pragma once

#include "base/name_table.h"
#include "base/string_list.h"
#include "jvm/jdk_search.h"

typedef struct Build {
    StringList class_path; /* What has been built, and then the libraries that are on disk. */
    int java_version;      /* That the sources are written for, or 0. */
} Build;

bool is_build_file(const char *name);
bool has_build_file(Arena *arena, const char *folder);
/* For a Maven or Gradle project's folder, or else a plain one. */
Build build_read(Arena *arena, const char *folder);

/* The rest is shared by the readers. */

typedef struct Artifact {
    const char *group, *name;
    const char *version, *classifier; /* May be NULL. */
} Artifact;

typedef struct Resolver {
    Arena *arena;
    Build build;
    const char *maven_repository, *gradle_repository;
    LIST(Artifact) wanted; /* Nearest first, since the nearest version wins. */
    NameTable seen;        /* Artifacts and folders. */
    NameTable poms;        /* By path. */
    NameTable siblings;    /* The POMs of the same build, by group:name. */
    const struct Pom *root;
} Resolver;

/* Adds a class path entry, if it exists. */
void add_entry(Resolver *resolver, const char *folder, const char *name);
void want_artifact(Resolver *resolver, Artifact artifact);
/* A downloaded file of the artifact, or NULL. A version that is not there gives way to the newest.
 */
const char *artifact_file(Resolver *resolver, Artifact artifact, const char *extension);
/* Replaces each ${name} that `lookup` knows. NULL stays NULL. */
const char *expand_variables(Arena *arena, const char *text,
                             const char *(*lookup)(const void *scope, const char *name),
                             const void *scope);
void note_java_version(Resolver *resolver, const char *version);

void maven_read(Resolver *resolver, const char *folder);
/* Adds each wanted artifact, and those that their POMs name. */
void maven_resolve(Resolver *resolver);
void gradle_read(Resolver *resolver, const char *folder);
