/* libtornado-cublas.so and its kin. Programs written for TornadoVM load one to learn whether a
 * library's tasks can run, so each loads only where NVIDIA's library is installed. */
#include "backends/libraries/locate.h"

#include <jni.h>

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    JNIEnv *env;
    if (!library_locate(PROBED_LIBRARY, NEWEST_KNOWN_CUDA, &diags) &&
        (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) == JNI_OK) {
        jclass error = (*env)->FindClass(env, "java/lang/UnsatisfiedLinkError");
        if (error)
            (*env)->ThrowNew(env, error, diags.list.items[0]->message);
    }
    arena_release(&arena);
    return JNI_VERSION_1_8;
}
