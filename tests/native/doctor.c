/* The doctor's advice on machines that this one is not, given as folders. */
#include "runtime/launcher/doctor.h"
#include "base/files.h"
#include "tests/native/check.h"
#include <libgen.h>

static void put(Checkup *checkup, const char *file, const char *content) {
    Arena *arena = checkup->report.arena;
    const char *path = arena_printf(arena, "%s/%s", checkup->root, file);
    CHECK(make_folders(dirname(arena_strdup(arena, path))) &&
          write_file(path, content, strlen(content)));
}

static const char *advice_on_cards(Checkup checkup, bool has_nvidia) {
    check_cards(&checkup, (bool[CARD_VENDOR_COUNT]){[CARD_NVIDIA] = has_nvidia});
    return text_string(&checkup.report);
}

int main(void) {
    Arena arena = {0};
    Checkup checkup = {.report = {.arena = &arena},
                       .root = mkdtemp(arena_strdup(&arena, "/tmp/gyre-doctor.XXXXXX"))};
    CHECK(checkup.root);
    put(&checkup, "sys/bus/pci/devices/0000:00:1f.0/class", "0x060100\n");
    put(&checkup, "sys/bus/pci/devices/0000:00:1f.0/vendor", "0x8086\n");
    put(&checkup, "sys/bus/pci/devices/0000:3b:00.0/class", "0x030200\n");
    put(&checkup, "sys/bus/pci/devices/0000:3b:00.0/vendor", "0x10de\n");
    CHECK_TEXT(advice_on_cards(checkup, true), "");
    CHECK_CONTAINS(advice_on_cards(checkup, false), "the NVIDIA GPU at 0000:3b:00.0 has no driver");
    CHECK(!strstr(advice_on_cards(checkup, false), "apt"));

    put(&checkup, "etc/debian_version", "12.11\n");
    CHECK_CONTAINS(advice_on_cards(checkup, false), "fix: sudo apt install nvidia-driver");
    CHECK_CONTAINS(jdk_remedy(&checkup), "micromamba create");
    put(&checkup, "etc/debian_version", "13.1\n");
    CHECK_TEXT(jdk_remedy(&checkup), "sudo apt install openjdk-25-jdk-headless");
    remove_tree(checkup.root);
    arena_release(&arena);
    return 0;
}
