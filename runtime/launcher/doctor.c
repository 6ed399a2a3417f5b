#include "runtime/launcher/doctor.h"

#include "backends/driver.h"
#include "base/files.h"
#include "jvm/jdk_image.h"
#include "jvm/jdk_search.h"
#include "jvm/sdk.h"
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { FIRST_DEBIAN_WITH_JDK_25 = 13, PCI_CLASS_DISPLAY = 3 };

typedef enum { FINE, NOTE, MISSING } Verdict;

PRINTF_LIKE(4, 5)
static void say(Checkup *checkup, Verdict verdict, const char *remedy, const char *format, ...) {
    static const char *const labels[] = {"ok", "note", "MISSING"};
    Text *report = &checkup->report;
    va_list args;
    va_start(args, format);
    text_printf(report, "%-8s ", labels[verdict]);
    put_plain(report, arena_vprintf(report->arena, format, args));
    va_end(args);
    text_printf(report, "\n%s%s%s", remedy ? "         fix: " : "", remedy ? remedy : "",
                remedy ? "\n" : "");
    checkup->problem_count += verdict == MISSING;
}

/* The number that a small file starts with, or -1 if there is no such file. */
static long read_number(Arena *arena, const char *folder, const char *name) {
    Text text = {.arena = arena};
    return read_file(arena_printf(arena, "%s/%s", folder, name), &text)
               ? strtol(text_string(&text), NULL, 0)
               : -1;
}

/* 0 for Ubuntu and for Debian's testing, which give a name; -1 for other systems. */
static long debian_version(Checkup *checkup) {
    return read_number(checkup->report.arena, checkup->root, "etc/debian_version");
}

static const char *install(Checkup *checkup, const char *packages) {
    return arena_printf(checkup->report.arena,
                        debian_version(checkup) >= 0
                            ? "sudo apt install %s"
                            : "install your system's packages for Debian's %s",
                        packages);
}

const char *jdk_remedy(Checkup *checkup) {
    long debian = debian_version(checkup);
    return debian == 0 || debian >= FIRST_DEBIAN_WITH_JDK_25
               ? install(checkup, "openjdk-25-jdk-headless")
               : "micromamba create -y -p ~/jdk25 -c conda-forge openjdk=25 && export "
                 "JAVA_HOME=~/jdk25/lib/jvm";
}

static void check_files(Checkup *checkup, const Sdk *sdk) {
    Arena *arena = checkup->report.arena;
    const char *remedy = "unpack or install Gyre again";
    if (sdk->api_jars.count == 0)
        say(checkup, MISSING, remedy, "the tornado-api jar in %s/share/java/tornado", sdk->root);
    else if (!dlopen(arena_printf(arena, "%s/lib/libgyre" SHARED_SUFFIX, sdk->root), RTLD_LAZY))
        say(checkup, MISSING, remedy, "Gyre's library: %s", dlerror());
    else
        say(checkup, FINE, NULL, "Gyre " GYRE_VERSION " in %s", sdk->root);

    Text argfile = {.arena = arena};
    if (!read_file(arena_printf(arena, "%s/tornado-argfile", sdk->root), &argfile) ||
        !strstr(text_string(&argfile), sdk->modules))
        say(checkup, NOTE, "tornado --generate-argfile",
            "tornado-argfile was not written for this folder; only `java @FILE` needs it");

    const char *cache = cache_folder(arena, "programs");
    if (!cache || access(cache, W_OK) != 0)
        say(checkup, MISSING, "export XDG_CACHE_HOME=$(mktemp -d)",
            "a cache folder that you can write: %s", strerror(errno));
}

static void check_jdk(Checkup *checkup, const Sdk *sdk) {
    Arena *arena = checkup->report.arena;
    const char *chosen = getenv("JAVA_HOME");
    if (sdk->java_version < OLDEST_JAVA) {
        say(checkup, MISSING, jdk_remedy(checkup), "a JDK %d or later", OLDEST_JAVA);
        return;
    }
    if (chosen && *chosen && !equals(chosen, sdk->java_home))
        say(checkup, NOTE, "unset JAVA_HOME", "JAVA_HOME is %s, which is no JDK %d or later",
            chosen, OLDEST_JAVA);
    Diags diags = {.arena = arena};
    JdkImage *image = jdk_image_open(arena, sdk->java_home, &diags);
    if (image)
        jdk_image_close(image);
    if (!image)
        say(checkup, MISSING, jdk_remedy(checkup), "a JDK that works: %s",
            diags.list.items[0]->message);
    else if (!has_javac(arena, sdk->java_home))
        say(checkup, MISSING, jdk_remedy(checkup), "javac, for .java files: %s is only a runtime",
            sdk->java_home);
    else
        say(checkup, FINE, NULL, "JDK %d in %s", sdk->java_version, sdk->java_home);
}

/* clang-format off */
static const struct {
    const char *name, *spelling; /* The second is part of what its drivers give as the vendor. */
    long pci_id;
    const char *packages;
} vendors[CARD_VENDOR_COUNT] = {
    [CARD_NVIDIA] = {"NVIDIA", "NVIDIA",         0x10de, "nvidia-driver libcuda1"},
    [CARD_AMD]    = {"AMD",    "Advanced Micro", 0x1002, "ocl-icd-libopencl1 mesa-opencl-icd"},
    [CARD_INTEL]  = {"Intel",  "Intel",          0x8086, "ocl-icd-libopencl1 intel-opencl-icd"},
};
/* clang-format on */

static bool is_kept_from_card(Checkup *checkup, const char *card) {
    Arena *arena = checkup->report.arena;
    StringList nodes = {0};
    add_matches(arena, arena_printf(arena, "%s/drm", card), "renderD*", &nodes);
    return nodes.count > 0 &&
           access(arena_printf(arena, "%s/dev/dri/%s", checkup->root, file_name(nodes.items[0])),
                  R_OK | W_OK) != 0 &&
           errno == EACCES;
}

void check_cards(Checkup *checkup, const bool has_driver[CARD_VENDOR_COUNT]) {
    Arena *arena = checkup->report.arena;
    StringList cards = {0};
    add_matches(arena, arena_printf(arena, "%s/sys/bus/pci/devices", checkup->root), "[!.]*",
                &cards);
    for (int i = 0; i < cards.count; i++) {
        const char *card = cards.items[i];
        if (read_number(arena, card, "class") >> 16 != PCI_CLASS_DISPLAY)
            continue;
        for (int v = 0; v < CARD_VENDOR_COUNT; v++) {
            if (has_driver[v] || read_number(arena, card, "vendor") != vendors[v].pci_id)
                continue;
            /* Not a problem: a container sees its host's cards, and a laptop may have two. */
            if (v != CARD_NVIDIA && is_kept_from_card(checkup, card))
                say(checkup, NOTE, "sudo usermod -aG render $USER  # then log in again",
                    "you may not use the %s GPU at %s", vendors[v].name, file_name(card));
            else
                say(checkup, NOTE, install(checkup, vendors[v].packages),
                    "the %s GPU at %s has no driver", vendors[v].name, file_name(card));
        }
    }
}

/* An OpenCL driver may list a device and lack the compiler or linker for it. */
static bool runs_a_kernel(Device *device, Diags *diags) {
    static const char source[] = "kernel void probe() {}";
    ModuleCode code = {.name = "probe", .bytes = source, .size = sizeof source - 1};
    DispatchSpec spec = {.entry = "probe", .groups = {1, 1, 1}, .group_size = {1, 1, 1}};
    Module *module = module_compile(device, &code, NULL, diags);
    Dispatch *dispatch = module ? dispatch_create(module, &spec, diags) : NULL;
    Stream *stream = dispatch ? stream_create(device, false, diags) : NULL;
    bool has_run = stream && stream_launch(stream, dispatch, diags) && stream_wait(stream, diags);
    stream_free(stream);
    dispatch_free(dispatch);
    module_free(module);
    return has_run;
}

static void check_device(Checkup *checkup, const Backend *backend, Device *device) {
    Diags diags = {.arena = checkup->report.arena};
    /* An FPGA's compiler takes hours. */
    if (backend->id == BACKEND_OPENCL && device->kind != DEVICE_ACCELERATOR &&
        !runs_a_kernel(device, &diags))
        say(checkup, MISSING, "install its driver again", "a compiler that works for %s: %s",
            device->name, diags_text(&diags));
    else
        say(checkup, FINE, NULL, "%s: %s", backend->name, device->name);
}

/* The driver loads only what an NVRTC of its own major version, or an older one, makes. */
static void check_nvrtc(Checkup *checkup) {
    const Backend *cuda = backend_load(BACKEND_CUDA), *ptx = backend_load(BACKEND_PTX);
    if (!cuda->absence || ptx->absence)
        return;
    const char *remedy = arena_printf(
        checkup->report.arena,
        "micromamba create -y -p ~/cuda -c conda-forge cuda-nvrtc=%ld && export CUDA_HOME=~/cuda",
        strtol(ptx->devices.items[0]->driver_version, NULL, 10));
    say(checkup, NOTE, remedy, "NVIDIA's GPUs run through PTX: %s", cuda->absence);
}

static void check_devices(Checkup *checkup) {
    bool has_driver[CARD_VENDOR_COUNT] = {0};
    for (BackendId id = 0; id < BACKEND_SIMULATOR; id++) {
        const Backend *backend = backend_load(id);
        for (int i = 0; i < backend->devices.count; i++) {
            Device *device = backend->devices.items[i];
            check_device(checkup, backend, device);
            for (int v = 0; device->kind == DEVICE_GPU && v < CARD_VENDOR_COUNT; v++)
                has_driver[v] |= strstr(device->vendor, vendors[v].name) ||
                                 strstr(device->vendor, vendors[v].spelling);
        }
    }
    check_nvrtc(checkup);
    check_cards(checkup, has_driver);
    if (backend_at(0))
        return;
    const char *only = getenv("GYRE_BACKENDS");
    say(checkup, MISSING,
        only && *only ? "unset GYRE_BACKENDS"
                      : install(checkup, "ocl-icd-libopencl1 pocl-opencl-icd"),
        "a device, so tasks run on the JVM. For OpenCL, %s", backend_load(BACKEND_OPENCL)->absence);
}

static void print(Checkup *checkup) {
    fputs(text_string(&checkup->report), stdout);
    fflush(stdout);
    checkup->report = (Text){.arena = checkup->report.arena};
}

bool doctor_run(Arena *arena) {
    Checkup checkup = {.report = {.arena = arena}, .root = ""};
    Sdk sdk = {0};
    Diags diags = {.arena = arena};
    if (!sdk_open(arena, NULL, &sdk, &diags) && !sdk.root) {
        say(&checkup, MISSING, "mount /proc", "%s", diags_text(&diags));
    } else {
        check_files(&checkup, &sdk);
        if (sdk.api_jars.count > 0)
            check_jdk(&checkup, &sdk);
    }
    print(&checkup); /* A broken driver may end the process. */
    check_devices(&checkup);
    text_puts(&checkup.report,
              checkup.problem_count ? "\nSomething is missing.\n" : "\nGyre is ready.\n");
    print(&checkup);
    return checkup.problem_count == 0;
}
