#include "lsp/project/build.h"

#include "base/files.h"
#include "lsp/project/xml.h"
#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_EXPANSIONS = 64 /* A variable may be defined by itself. */ };

static const char *const scripts[] = {"pom.xml", "build.gradle", "build.gradle.kts"};

static bool has_file(Arena *arena, const char *folder, const char *name) {
    return access(arena_printf(arena, "%s/%s", folder, name), F_OK) == 0;
}

bool is_build_file(const char *name) {
    return equals(name, scripts[0]) || strstr(name, "gradle") ||
           ends_with(name, ".versions.toml") || ends_with(name, ".jar");
}

bool has_build_file(Arena *arena, const char *folder) {
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        if (has_file(arena, folder, scripts[i]))
            return true;
    return false;
}

void add_entry(Resolver *resolver, const char *folder, const char *name) {
    const char *path = name[0] == '/' ? name : arena_printf(resolver->arena, "%s/%s", folder, name);
    if (access(path, R_OK) == 0 && name_table_add(&resolver->seen, path))
        PUSH(resolver->arena, resolver->build.class_path, path);
}

void want_artifact(Resolver *resolver, Artifact artifact) {
    if (artifact.group && artifact.name &&
        name_table_add(&resolver->seen,
                       arena_printf(resolver->arena, "%s:%s:%s", artifact.group, artifact.name,
                                    artifact.classifier ? artifact.classifier : "")))
        PUSH(resolver->arena, resolver->wanted, artifact);
}

/* Maven keeps a version's files in its folder, and Gradle each in a folder below. */
static const char *version_file(Arena *arena, const char *versions, Artifact artifact,
                                const char *extension) {
    const char *name = arena_printf(arena, "%s-%s%s%s.%s", artifact.name, artifact.version,
                                    artifact.classifier ? "-" : "",
                                    artifact.classifier ? artifact.classifier : "", extension);
    StringList files = {0};
    if (artifact.version[0] && artifact.version[0] != '.')
        list_files(arena, arena_printf(arena, "%s/%s", versions, artifact.version), name, &files);
    return files.count > 0 ? files.items[0] : NULL;
}

static const char *newest_file(Arena *arena, const char *versions, Artifact artifact,
                               const char *extension) {
    struct dirent **entries = NULL;
    const char *found = NULL;
    for (int i = scandir(versions, &entries, NULL, versionsort) - 1; i >= 0; i--) {
        artifact.version = entries[i]->d_name;
        found = found ? found : version_file(arena, versions, artifact, extension);
        free(entries[i]);
    }
    free(entries);
    return found;
}

const char *artifact_file(Resolver *resolver, Artifact artifact, const char *extension) {
    Arena *arena = resolver->arena;
    StringList parts = {0};
    if (!artifact.group || !artifact.name)
        return NULL;
    split(arena, artifact.group, ".", &parts);
    const char *folders[] = {arena_printf(arena, "%s/%s/%s", resolver->maven_repository,
                                          join(arena, &parts, "/"), artifact.name),
                             arena_printf(arena, "%s/%s/%s", resolver->gradle_repository,
                                          artifact.group, artifact.name)};
    const char *found = NULL;
    for (size_t i = 0; artifact.version && !found && i < COUNT_OF(folders); i++)
        found = version_file(arena, folders[i], artifact, extension);
    for (size_t i = 0; !found && i < COUNT_OF(folders); i++)
        found = newest_file(arena, folders[i], artifact, extension);
    return found;
}

const char *expand_variables(Arena *arena, const char *text,
                             const char *(*lookup)(const void *scope, const char *name),
                             const void *scope) {
    for (int round = 0; text && round < MAX_EXPANSIONS; round++) {
        const char *start = strstr(text, "${"), *end = start ? strchr(start, '}') : NULL;
        const char *value =
            end ? lookup(scope, arena_strndup(arena, start + 2, (size_t)(end - start - 2))) : NULL;
        if (!value)
            break;
        text = arena_printf(arena, "%.*s%s%s", (int)(start - text), text, value, end + 1);
    }
    return text;
}

void note_java_version(Resolver *resolver, const char *version) {
    int number = version ? (int)strtol(version, NULL, 10) : 0;
    resolver->build.java_version = MAX(resolver->build.java_version, number);
}

static const char *user_variable(const void *scope, const char *name) {
    (void)scope;
    return equals(name, "user.home")   ? home_folder()
           : starts_with(name, "env.") ? getenv(name + strlen("env."))
                                       : NULL;
}

static Resolver resolver_new(Arena *arena) {
    Resolver resolver = {.arena = arena};
    resolver.seen = resolver.poms = resolver.siblings = (NameTable){.arena = arena};
    const char *home = home_folder(), *gradle = getenv("GRADLE_USER_HOME");
    const Xml *settings = xml_read(arena, arena_printf(arena, "%s/.m2/settings.xml", home));
    const char *maven =
        expand_variables(arena, xml_text(settings, "localRepository"), user_variable, NULL);
    resolver.maven_repository = maven ? maven : arena_printf(arena, "%s/.m2/repository", home);
    resolver.gradle_repository = arena_printf(arena, "%s%s/caches/modules-2/files-2.1",
                                              gradle ? gradle : home, gradle ? "" : "/.gradle");
    return resolver;
}

Build build_read(Arena *arena, const char *folder) {
    Resolver resolver = resolver_new(arena);
    if (has_file(arena, folder, scripts[0]))
        maven_read(&resolver, folder);
    else if (has_build_file(arena, folder))
        gradle_read(&resolver, folder);
    maven_resolve(&resolver);
    StringList jars = {0};
    list_files(arena, arena_printf(arena, "%s/lib", folder), ".jar", &jars);
    list_files(arena, arena_printf(arena, "%s/libs", folder), ".jar", &jars);
    for (int i = 0; i < jars.count; i++)
        add_entry(&resolver, folder, jars.items[i]);
    return resolver.build;
}
