/* The process that runs the user's code, in a JVM of its own. */
#include "base/dl.h"
#include "base/files.h"
#include "checker/json.h"
#include "compiler/rules/codes.h"
#include "dyntest/codes.h"
#include "dyntest/execution/java.h"
#include "dyntest/inference/outline.h"
#include "dyntest/reports/outcome.h"
#include "trace/writer.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The compiler recurses on the stack of the thread that starts the JVM. */
enum { STACK_BYTES = 64 << 20, LOCAL_REFERENCES = 4096 };

/* JVMTI's callbacks take no context. */
static struct {
    const Campaign *campaign;
    int channel, index;
    JavaVM *vm;
    jthread thread;
    pthread_mutex_t lock; /* Over the channel, `index` and these: */
    const Subject *subject;
    Case input;
    const Inst *endless;
} worker = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Noreturn void give_up(const char *reason) {
    fprintf(stderr, "%s\n", reason);
    _exit(EXIT_FAILURE);
}

static void send_outcome(cJSON *outcome) {
    char *line = cJSON_PrintUnformatted(outcome);
    dprintf(worker.channel, "%s\n", line);
    cJSON_free(line);
    cJSON_Delete(outcome);
}

static void announce(const Subject *subject, const Case *input, const Inst *endless) {
    pthread_mutex_lock(&worker.lock);
    worker.subject = subject;
    worker.input = *input;
    worker.endless = endless;
    pthread_mutex_unlock(&worker.lock);
}

/* The testing thread is stuck in the user's code, so what it has built may be read. */
static _Noreturn void send_last_words(Call *call, Diags *found, jthread thread) {
    pthread_mutex_lock(&worker.lock);
    Diag *diag = found->list.items[0];
    Campaign campaign = *worker.campaign;
    campaign.arena = found->arena;
    java_locate(call, found->arena, diag, thread);
    if (diag->chain.count == 0 && worker.subject && worker.endless)
        diag_locate(found->arena, diag, worker.endless->position);
    cJSON *outcome =
        outcome_new(&campaign, campaign.kernels.items[worker.index], found, &(Diags){0});
    if (worker.subject)
        outcome_add_input(outcome, found->arena, worker.subject, &worker.input);
    cJSON_AddTrueToObject(outcome, ENDS_WORKER);
    send_outcome(outcome);
    _exit(EXIT_SUCCESS);
}

static void JNICALL on_exit_of_jvm(jvmtiEnv *jvmti, JNIEnv *env) {
    (void)jvmti;
    Call call;
    jthread exiting;
    call_begin(&call, env);
    JVMTI(GetCurrentThread, &exiting);
    diag_add(&call.diags, SEVERITY_ERROR, CODE_PROCESS_ENDS, "this code ends the JVM");
    send_last_words(&call, &call.diags, exiting);
}

static void *await_timeout(void *unused) {
    char byte;
    JNIEnv *env;
    if (read(worker.channel, &byte, 1) != 1 ||
        (*worker.vm)->AttachCurrentThreadAsDaemon(worker.vm, (void **)&env, unused) != JNI_OK)
        _exit(EXIT_FAILURE);
    Call call;
    call_begin(&call, env);
    report_timeout(worker.campaign->options, &call.diags);
    send_last_words(&call, &call.diags, worker.thread);
}

static const char *source_file(const Campaign *campaign) {
    return arena_printf(campaign->arena, "%s/kernel.txt", campaign->folder);
}

static bool uses_vector_api(const Campaign *campaign) {
    for (int k = 0; k < campaign->kernels.count; k++) {
        const ClassFile *cls = campaign->kernels.items[k]->owner;
        for (int i = 0; i < cls->constants.count; i++)
            if (cls->constants.items[i].tag == CONSTANT_CLASS &&
                starts_with(cls->constants.items[i].text, "jdk/incubator/vector/"))
                return true;
    }
    return false;
}

/* The java command takes `--add-modules NAME`, but JNI only `--add-modules=NAME`. */
static void add_user_flags(Arena *arena, StringList *flags, const StringList *words) {
    for (int i = 0; i < words->count; i++) {
        const char *flag = words->items[i];
        bool has_value = i + 1 < words->count && words->items[i + 1][0] != '-';
        if (has_value && starts_with(flag, "--") && !strchr(flag, '='))
            flag = arena_printf(arena, "%s=%s", flag, words->items[++i]);
        PUSH(arena, *flags, flag);
    }
}

static StringList jvm_flags(const Campaign *campaign) {
    Arena *arena = campaign->arena;
    StringList flags = {0};
    /* -Xrs leaves Ctrl-C to end the process, rather than to look like a call of System.exit. */
    split(arena,
          "-XX:+UseSerialGC -XX:-UsePerfData -XX:-OmitStackTraceInFastThrow "
          "-XX:-CreateCoredumpOnCrash "
          "-Xrs --enable-native-access=ALL-UNNAMED -Dtornado.recover.bailout=false",
          " ", &flags);
    if (sdk_needs_preview(campaign->sdk))
        PUSH(arena, flags, "--enable-preview");
    PUSH(arena, flags, arena_printf(arena, "-XX:ErrorFile=%s/" CRASH_LOG, campaign->folder));
    PUSH(arena, flags,
         arena_printf(arena, "-Djava.class.path=%s/tornado-dyntest-" API_VERSION ".jar:%s",
                      campaign->sdk->modules, join(arena, &campaign->class_path, ":")));
    PUSH(arena, flags, arena_printf(arena, "-Dtornado.print.kernel.dir=%s", source_file(campaign)));
    /* An incubator module slows the JVM's start, so it is added only where a class needs it. */
    if (uses_vector_api(campaign))
        PUSH(arena, flags, "--add-modules=jdk.incubator.vector");
    add_user_flags(arena, &flags, &campaign->options->jvm_flags);
    return flags;
}

static JNIEnv *start_jvm(const Campaign *campaign) {
    struct {
        jint (*create)(JavaVM **, void **, void *);
    } jvm;
    Arena *arena = campaign->arena;
    Diags problems = {.arena = arena};
    const char *library =
        arena_printf(arena, "%s/lib/server/libjvm" SHARED_SUFFIX, campaign->sdk->java_home);
    if (!dl_bind(&jvm, library, &(Symbol){"JNI_CreateJavaVM", 0}, 1, &problems))
        give_up(diags_text(&problems));
    StringList flags = jvm_flags(campaign);
    JavaVMInitArgs args = {JNI_VERSION_10, flags.count, NEW_ARRAY(arena, JavaVMOption, flags.count),
                           JNI_FALSE};
    for (int i = 0; i < flags.count; i++)
        args.options[i].optionString = (char *)flags.items[i];
    JNIEnv *env;
    if (jvm.create(&worker.vm, (void **)&env, &args) != JNI_OK || !java_init(worker.vm, env))
        give_up("check the flags in --jvm");
    const jvmtiEventCallbacks callbacks = {.VMDeath = on_exit_of_jvm,
                                           .ClassFileLoadHook = on_class_file};
    JVMTI(SetEventCallbacks, &callbacks, sizeof callbacks);
    JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL);
    JVMTI(GetCurrentThread, &worker.thread);
    worker.thread = (*env)->NewGlobalRef(env, worker.thread);
    return env;
}

static DeviceRuns choose_devices(Call *call, const TestOptions *options) {
    StringList choices = options->devices;
    DeviceRuns devices = {0};
    if (choices.count == 0) {
        PUSH(&call->arena, choices, NULL);
    } else if (equals(choices.items[0], "none")) {
        choices.count = 0;
    } else if (equals(choices.items[0], "all")) {
        choices = (StringList){0};
        split(&call->arena, c_string(call, harness(call, "devices", "()" STRING)), ",", &choices);
    }
    for (int i = 0; i < choices.count; i++) {
        jstring name =
            harness(call, "deviceName", "(" STRING ")" STRING, java_string(call, choices.items[i]));
        if (!name)
            give_up(arena_printf(&call->arena, "cannot use the device: %s",
                                 java_describe(call, java_take_thrown(call))));
        PUSH(&call->arena, devices,
             (DeviceRun){.choice = choices.items[i], .name = c_string(call, name)});
    }
    return devices;
}

static bool run_setup(Subject *s, Diags *problems) {
    const char *setup = s->options->setup;
    const Method *method = setup ? java_static_method(s->call, setup) : NULL;
    if (method) {
        jclass owner = java_mirror(method->owner);
        jmethodID id = JNI(s->call, GetStaticMethodID, owner, method->name, method->descriptor);
        JNI(s->call, CallStaticVoidMethod, owner, id);
    }
    return call_check(s->call) && !s->call->thrown &&
           (method || !setup ||
            diag_error(problems, "--setup: `%s` is no static method without parameters", setup));
}

static bool load_kernel(Subject *s, const Method *kernel, Verdict *verdict) {
    Call *call = s->call;
    const ClassFile *cls = java_class(call, kernel->owner->name);
    s->method = cls ? class_method(cls, kernel->name, kernel->descriptor) : NULL;
    if (s->method && run_setup(s, &verdict->problems))
        s->code = harness(call, "task", "(Ljava/lang/Class;" STRING STRING "Z)Ljava/lang/Object;",
                          java_mirror(cls), JNI(call, NewStringUTF, kernel->name),
                          JNI(call, NewStringUTF, kernel->descriptor),
                          (jboolean)((kernel->access & ACC_STATIC) != 0));
    if (call->thrown)
        report_thrown(call, CODE_THROWS, "initialising its class throws", &verdict->found);
    else if (!s->method)
        diag_error(&verdict->problems,
                   "the JVM cannot find its class: put the root of its packages on --classpath");
    return s->code;
}

static void add_source(const Campaign *campaign, cJSON *outcome) {
    Text source = {.arena = campaign->arena};
    if (read_file(source_file(campaign), &source))
        cJSON_AddStringToObject(outcome, "source", text_string(&source));
    remove(source_file(campaign));
}

static void test_one(JNIEnv *env, const Method *kernel, DeviceRuns devices) {
    const Campaign *campaign = worker.campaign;
    Call call;
    call_begin(&call, env);
    JNI(&call, PushLocalFrame, LOCAL_REFERENCES);
    Subject subject = {.arena = &call.arena,
                       .call = &call,
                       .options = campaign->options,
                       .class_path = campaign->classes,
                       .classes = &campaign->named_classes};
    Verdict verdict = {.found = call.diags, .problems = call.diags, .devices = devices};
    verdict.devices.items = COPY_ARRAY(&call.arena, devices.items, devices.count);
    if (load_kernel(&subject, kernel, &verdict))
        test_kernel(&subject, announce, &verdict);
    StringList files = emit_java(&subject, &verdict);
    pthread_mutex_lock(&worker.lock);
    cJSON *outcome = outcome_new(campaign, kernel, &verdict.found, &verdict.problems);
    outcome_add_verdict(outcome, &subject, &verdict, &files);
    add_source(campaign, outcome);
    send_outcome(outcome);
    worker.subject = NULL;
    if (++worker.index == campaign->kernels.count)
        _exit(EXIT_SUCCESS);
    pthread_mutex_unlock(&worker.lock);
    if (subject.outline)
        program_free(subject.outline->program);
    JNI(&call, PopLocalFrame, NULL);
    call_end(&call, true);
}

static void *test_all(void *unused) {
    pthread_t watchdog;
    Call call;
    call_begin(&call, start_jvm(worker.campaign));
    if (!java_class(&call, API_PACKAGE "TaskGraph"))
        give_up("the SDK is incomplete: it has no tornado-dyntest jar");
    /* It may be tested without being traced. */
    bool is_traced =
        java_flag(&call, "gyre.trace", true) && trace_open("tornado-dyntest's trials", &call.diags);
    (void)is_traced;
    DeviceRuns devices = choose_devices(&call, worker.campaign->options);
    if (pthread_create(&watchdog, NULL, await_timeout, unused) != 0)
        give_up("cannot start a thread");
    dprintf(worker.channel, "\n");
    for (;;)
        test_one(call.env, worker.campaign->kernels.items[worker.index], devices);
}

void work(const Campaign *campaign, int first, int channel) {
    pthread_t thread;
    pthread_attr_t attributes;
    worker.campaign = campaign;
    worker.index = first;
    worker.channel = channel;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    if (pthread_create(&thread, &attributes, test_all, NULL) == 0)
        pthread_join(thread, NULL);
    give_up("cannot start a thread");
}
