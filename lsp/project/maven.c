/* POMs: parents, properties, managed versions and imports, sibling modules and transitive
 * dependencies. Exclusions are ignored, since a spare jar does no harm here. */
#include "lsp/project/build.h"
#include "lsp/project/xml.h"
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>

typedef struct Pom {
    const Xml *xml;
    const char *folder;
    const struct Pom *parent;
} Pom;

static const char *property(const void *scope, const char *name) {
    const Pom *pom = scope;
    if (equals(name, "basedir") || equals(name, "project.basedir"))
        return pom->folder;
    if (equals(name, "project.parent.version"))
        return xml_text(pom->xml, "parent/version");
    if (equals(name, "project.version") || equals(name, "project.groupId")) {
        const char *own = xml_text(pom->xml, strchr(name, '.') + 1);
        return own ? own : xml_text(xml_find(pom->xml, "parent"), strchr(name, '.') + 1);
    }
    for (; pom; pom = pom->parent)
        if (xml_find(xml_find(pom->xml, "properties"), name))
            return xml_text(xml_find(pom->xml, "properties"), name);
    return starts_with(name, "env.") ? getenv(name + strlen("env.")) : NULL;
}

static const char *value_of(Resolver *resolver, const Pom *pom, const Xml *element,
                            const char *path) {
    return expand_variables(resolver->arena, xml_text(element, path), property, pom);
}

static bool says(const Xml *element, const char *path, const char *value) {
    const char *text = xml_text(element, path);
    return text && value && equals(text, value);
}

static Artifact artifact_of(Resolver *resolver, const Pom *pom, const Xml *element) {
    return (Artifact){value_of(resolver, pom, element, "groupId"),
                      value_of(resolver, pom, element, "artifactId"),
                      value_of(resolver, pom, element, "version"),
                      value_of(resolver, pom, element, "classifier")};
}

static const char *key_of(Arena *arena, const char *group, const char *name) {
    return group && name ? arena_printf(arena, "%s:%s", group, name) : "";
}

static const Pom *read_pom(Resolver *resolver, const char *path);

static const Pom *downloaded_pom(Resolver *resolver, Artifact artifact) {
    artifact.classifier = NULL;
    const char *path = artifact_file(resolver, artifact, "pom");
    return path ? read_pom(resolver, path) : NULL;
}

/* `relative` names a POM or its folder. */
static const Pom *nearby_pom(Resolver *resolver, const Pom *from, const char *relative) {
    return read_pom(resolver, arena_printf(resolver->arena, "%s/%s%s", from->folder, relative,
                                           ends_with(relative, ".xml") ? "" : "/pom.xml"));
}

static const Pom *find_parent(Resolver *resolver, const Pom *pom) {
    const Xml *named = xml_find(pom->xml, "parent");
    if (!named)
        return NULL;
    const char *relative = xml_text(named, "relativePath");
    const Pom *parent = nearby_pom(resolver, pom, relative ? relative : "..");
    if (!parent || parent == pom || !says(parent->xml, "artifactId", xml_text(named, "artifactId")))
        parent = downloaded_pom(resolver, artifact_of(resolver, pom, named));
    for (const Pom *ancestor = parent; ancestor; ancestor = ancestor->parent)
        if (ancestor == pom)
            return NULL;
    return parent;
}

static const Pom *read_pom(Resolver *resolver, const char *path) {
    Arena *arena = resolver->arena;
    char real[PATH_MAX];
    if (!realpath(path, real))
        return NULL;
    void **slot = name_table_slot(&resolver->poms, real);
    const Xml *xml = *slot ? NULL : xml_read(arena, real);
    if (xml) {
        Pom *pom = *slot = NEW(arena, Pom);
        *pom = (Pom){.xml = xml, .folder = dirname(arena_strdup(arena, real))};
        pom->parent = find_parent(resolver, pom);
    }
    return *slot;
}

/* POMs may import each other, so `asked` has the folders of those that were looked in. */
static const char *managed_version(Resolver *resolver, const Pom *pom, Artifact wanted,
                                   NameTable *asked) {
    if (!pom || !name_table_add(asked, pom->folder))
        return NULL;
    const char *imported = NULL;
    for (const Pom *at = pom; at; at = at->parent) {
        for (const Xml *entry = xml_children(at->xml, "dependencyManagement/dependencies"); entry;
             entry = entry->next) {
            if (says(entry, "artifactId", wanted.name))
                return value_of(resolver, pom, entry, "version");
            if (!imported && says(entry, "scope", "import"))
                imported = managed_version(
                    resolver, downloaded_pom(resolver, artifact_of(resolver, pom, entry)), wanted,
                    asked);
        }
    }
    return imported;
}

static void want_dependency(Resolver *resolver, const Pom *pom, const Xml *entry) {
    bool is_direct = pom == resolver->root;
    if (!is_direct && (says(entry, "scope", "test") || says(entry, "scope", "provided") ||
                       says(entry, "optional", "true")))
        return;
    const char *file = value_of(resolver, pom, entry, "systemPath");
    Artifact artifact = artifact_of(resolver, pom, entry);
    if (file)
        add_entry(resolver, pom->folder, file);
    if (!artifact.version)
        artifact.version =
            managed_version(resolver, pom, artifact, &(NameTable){.arena = resolver->arena});
    if (!file)
        want_artifact(resolver, artifact);
}

static void want_dependencies(Resolver *resolver, const Pom *pom) {
    for (const Pom *at = pom; at; at = at->parent)
        for (const Xml *entry = xml_children(at->xml, "dependencies"); entry; entry = entry->next)
            want_dependency(resolver, pom, entry);
}

static void note_siblings(Resolver *resolver, const Pom *pom) {
    const char *key =
        key_of(resolver->arena, property(pom, "project.groupId"), xml_text(pom->xml, "artifactId"));
    void **slot = name_table_slot(&resolver->siblings, key);
    if (*slot)
        return;
    *slot = (void *)pom;
    for (const Xml *entry = xml_children(pom->xml, "modules"); entry; entry = entry->next) {
        const Pom *module = nearby_pom(resolver, pom, xml_text(entry, ""));
        if (module)
            note_siblings(resolver, module);
    }
}

static void add_module(Resolver *resolver, const Pom *pom) {
    add_entry(resolver, pom->folder, "src/main/resources");
    add_entry(resolver, pom->folder, "target/classes");
    want_dependencies(resolver, pom);
}

void maven_read(Resolver *resolver, const char *folder) {
    const Pom *pom = resolver->root =
        read_pom(resolver, arena_printf(resolver->arena, "%s/pom.xml", folder));
    if (!pom)
        return;
    static const char *const names[] = {"${maven.compiler.release}", "${maven.compiler.source}"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        note_java_version(resolver, expand_variables(resolver->arena, names[i], property, pom));
    for (const Pom *at = pom; at; at = at->parent) {
        note_siblings(resolver, at);
        for (const Xml *plugin = xml_children(at->xml, "build/plugins"); plugin;
             plugin = plugin->next) {
            if (says(plugin, "artifactId", "maven-compiler-plugin")) {
                note_java_version(resolver,
                                  value_of(resolver, pom, plugin, "configuration/release"));
                note_java_version(resolver,
                                  value_of(resolver, pom, plugin, "configuration/source"));
            }
        }
    }
    add_module(resolver, pom);
}

void maven_resolve(Resolver *resolver) {
    for (int i = 0; i < resolver->wanted.count; i++) {
        Artifact artifact = resolver->wanted.items[i];
        const Pom *sibling = name_table_get(&resolver->siblings,
                                            key_of(resolver->arena, artifact.group, artifact.name));
        if (sibling) {
            add_module(resolver, sibling);
            continue;
        }
        const char *jar = artifact_file(resolver, artifact, "jar");
        if (jar)
            add_entry(resolver, "", jar);
        want_dependencies(resolver, downloaded_pom(resolver, artifact));
    }
}
