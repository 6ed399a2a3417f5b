# Tests are found by where they are and what they are called: see docs/development.md.

function(gyre_test name jdk)
    add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}")
    set(environment
        "JAVA_HOME=${jdk}"
        "TORNADOVM_HOME=${GYRE_SDK_DIR}"
        "GYRE_TESTS=${CMAKE_CURRENT_BINARY_DIR}"
        "GYRE_EJML=${EJML_SIMPLE}"
        "GYRE_FIXTURES=${CMAKE_CURRENT_BINARY_DIR}/fixtures"
        "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/native/leaks.txt:print_suppressions=0"
        "ASAN_OPTIONS=use_sigaltstack=0" # PoCL's LLVM replaces that stack, which ASan would then unmap.
        "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77
                                            TIMEOUT 600)
endfunction()

# Compiles SOURCES... against the SDK into the folder NAME, as the target NAME.
function(gyre_test_classes name jdk)
    gyre_jdk_version("${jdk}" version)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    if(version EQUAL 21)
        set(preview --enable-preview --release 21)
    endif()
    file(GLOB_RECURSE api_sources CONFIGURE_DEPENDS "${CMAKE_SOURCE_DIR}/api/*")
    add_custom_command(
        OUTPUT ${name}.stamp
        COMMAND ${CMAKE_COMMAND} -E rm -rf "${folder}"
        COMMAND "${jdk}/bin/javac" ${GYRE_JAVAC_FLAGS} ${preview} -Xlint:all,-preview -Werror
                -cp "${GYRE_JAR_DIR}/*" -d "${folder}" ${ARGN}
        COMMAND ${CMAKE_COMMAND} -E touch ${name}.stamp
        DEPENDS api ${api_sources} ${ARGN}
        COMMENT "Compiling ${name}"
        VERBATIM)
    add_custom_target(${name} ALL DEPENDS ${name}.stamp)
    add_dependencies(${name} sdk_layout) # It replaces jars that are on the class path.
endfunction()

file(GLOB_RECURSE fixtures CONFIGURE_DEPENDS java/fixtures/*.java)
gyre_test_classes(fixtures "${GYRE_JAVA_HOME}" ${fixtures})

# They load the JDK's libraries, so a cross-build names a JDK for its processor.
if(NOT GYRE_TARGET_JAVA_HOME)
    set(GYRE_TARGET_JAVA_HOME "${GYRE_JAVA_HOME}")
endif()
add_custom_target(native_tests)
add_dependencies(native_tests fixtures)
file(GLOB native_tests CONFIGURE_DEPENDS native/*.c)
foreach(source IN LISTS native_tests)
    cmake_path(GET source STEM name)
    file(STRINGS ${source} linux_headers REGEX "^#include \"(profiler|lsp)/")
    if(APPLE AND linux_headers)
        continue()
    endif()
    add_executable(native-${name} ${source})
    target_link_libraries(native-${name} PRIVATE $<TARGET_NAME_IF_EXISTS:gyre_profiler> gyre_dyntest gyre_launcher)
    add_dependencies(native_tests native-${name})
    gyre_test(native/${name} "${GYRE_TARGET_JAVA_HOME}" native-${name})
endforeach()

# HotSpot takes SIGSEGV itself and keeps memory until it exits.
if(GYRE_SANITIZERS MATCHES address)
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                    OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
    set(jvm_wrapper env LD_PRELOAD=${asan} ASAN_OPTIONS=handle_segv=0:detect_leaks=0:use_sigaltstack=0)
endif()

file(GLOB_RECURSE java_sources CONFIGURE_DEPENDS java/*.java)
file(GLOB_RECURSE java_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/java"
     java/*Test.java)
file(GLOB cli_tests CONFIGURE_DEPENDS cli/*.sh)
foreach(jdk IN LISTS GYRE_JAVA_HOME GYRE_TEST_JDKS)
    gyre_jdk_version("${jdk}" version)
    gyre_test_classes(java${version} "${jdk}" ${java_sources})
    foreach(source IN LISTS java_tests)
        string(REGEX REPLACE "\\.java$" "" name ${source})
        string(REPLACE / . class ${name})
        gyre_test(java${version}/${name} "${jdk}" ${jvm_wrapper} "${GYRE_SDK_DIR}/bin/tornado" -ea
                  "--jvm=-Dtornado.recover.bailout=false -XX:TieredStopAtLevel=1"
                  -cp "${CMAKE_CURRENT_BINARY_DIR}/java${version}" support.Runner ${class})
    endforeach()
    # The other commands' tests do not depend on the JDK's version.
    if(NOT jdk STREQUAL GYRE_JAVA_HOME)
        list(FILTER cli_tests INCLUDE REGEX "/(launcher|one_jar|runtime|check_ui|check_inputs|dyntest_examples|dyntest_shapes)\\.sh$")
    endif()
    foreach(script IN LISTS cli_tests)
        cmake_path(GET script STEM name)
        if(name MATCHES "^check_")
            gyre_test(cli${version}/${name} "${jdk}" bash ${script})
        else()
            gyre_test(cli${version}/${name} "${jdk}" ${jvm_wrapper} bash ${script})
        endif()
    endforeach()
endforeach()

# It sets x86's flags for flushing subnormals. Fortified, longjmp would refuse its coroutines.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    file(GLOB sources CONFIGURE_DEPENDS backends/metal/*.c)
    add_library(metal-stand-in SHARED ${sources})
    target_link_libraries(metal-stand-in PRIVATE gyre_jvm)
    target_compile_options(metal-stand-in PRIVATE -U_FORTIFY_SOURCE)
    target_compile_definitions(metal-stand-in PRIVATE SOURCE_FOLDER="${CMAKE_SOURCE_DIR}")
endif()

if(LEVEL_ZERO_HEADERS)
    file(GLOB sources CONFIGURE_DEPENDS backends/levelzero/*.c)
    add_library(ze-test-driver SHARED ${sources})
    target_link_libraries(ze-test-driver PRIVATE gyre_base -l:libOpenCL.so.1)
endif()

add_executable(vendor-compiler backends/fpga/vendor_compiler.c)
target_link_libraries(vendor-compiler PRIVATE gyre_backends)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    file(GLOB sources CONFIGURE_DEPENDS backends/cuda/*.c)
    add_library(cuda-stand-in MODULE ${sources})
    target_link_libraries(cuda-stand-in PRIVATE gyre_compiler)
    set_target_properties(cuda-stand-in PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                          LIBRARY_OUTPUT_DIRECTORY cuda-stand-in C_VISIBILITY_PRESET default)
endif()

file(GLOB backend_tests CONFIGURE_DEPENDS backends/*.sh)
foreach(script IN LISTS backend_tests)
    cmake_path(GET script STEM name)
    gyre_test(backends/${name} "${GYRE_JAVA_HOME}" ${jvm_wrapper} bash ${script})
endforeach()

file(GLOB profiler_tests CONFIGURE_DEPENDS profiler/*.sh)
foreach(script IN LISTS profiler_tests)
    cmake_path(GET script STEM name)
    gyre_test(profiler/${name} "${GYRE_JAVA_HOME}" ${jvm_wrapper} bash ${script})
endforeach()

file(GLOB editor_tests CONFIGURE_DEPENDS editors/*.sh)
foreach(script IN LISTS editor_tests)
    cmake_path(GET script STEM name)
    gyre_test(editors/${name} "${GYRE_JAVA_HOME}" bash ${script})
endforeach()

# Maven's JVM would need the sanitizers' runtime.
if(NOT GYRE_SANITIZERS)
    file(GLOB integration_tests CONFIGURE_DEPENDS integrations/*.sh)
    foreach(script IN LISTS integration_tests)
        cmake_path(GET script STEM name)
        gyre_test(integrations/${name} "${GYRE_JAVA_HOME}" bash ${script})
        if(name STREQUAL install)
            set_tests_properties(integrations/${name} PROPERTIES FIXTURES_SETUP artifacts)
        else()
            set_tests_properties(integrations/${name} PROPERTIES FIXTURES_REQUIRED artifacts)
        endif()
    endforeach()
endif()

if(GYRE_FUZZ)
    file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/*.c)
    file(GLOB seeds CONFIGURE_DEPENDS checker/ui/*.java)
    gyre_test_classes(seeds "${GYRE_JAVA_HOME}" ${fixtures} ${seeds})
    add_custom_target(fuzzers)
    add_dependencies(fuzzers seeds)
    foreach(source IN LISTS fuzz_targets)
        cmake_path(GET source STEM name)
        add_executable(fuzz-${name} ${source})
        target_link_libraries(fuzz-${name} PRIVATE gyre_lsp gyre_launcher -fsanitize=fuzzer)
        add_dependencies(fuzzers fuzz-${name})
    endforeach()
endif()
