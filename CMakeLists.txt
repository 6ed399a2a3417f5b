cmake_minimum_required(VERSION 3.25)
project(Gyre VERSION 0.1.0 LANGUAGES C)

set(GYRE_SDK_DIR "${CMAKE_BINARY_DIR}/sdk" CACHE PATH "Where the SDK is assembled")
set(GYRE_SANITIZERS "" CACHE STRING "The value of -fsanitize=")
option(GYRE_FUZZ "Build the libFuzzer targets" OFF)

include(cmake/Java.cmake)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
include_directories("${CMAKE_SOURCE_DIR}")
include_directories(SYSTEM "${GYRE_JAVA_HOME}/include")
add_compile_definitions(GYRE_VERSION="${PROJECT_VERSION}")
# Constant folding and the simulator must round as Java does.
add_compile_options(-ffp-contract=off)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Wformat=2)
add_compile_options("-ffile-prefix-map=${CMAKE_SOURCE_DIR}/=")
include(cmake/Platform.cmake)
if(GYRE_SANITIZERS)
    add_compile_options(-fsanitize=${GYRE_SANITIZERS} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${GYRE_SANITIZERS})
    # The end of an empty list is NULL + 0. Both compilers define that, but Clang's check reports it.
    add_compile_options($<$<C_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
endif()

include(cmake/Libraries.cmake)

# Everything that users get.
add_custom_target(sdk ALL)

# gyre_layer(FOLDER USES...) makes the static library gyre_FOLDER from the folder's C files.
function(gyre_layer folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.c")
    list(FILTER sources EXCLUDE REGEX "/main\\.c$|/runtime/launcher/")
    list(FILTER sources EXCLUDE REGEX "${left_out}")
    add_library(gyre_${folder} STATIC ${sources})
    target_link_libraries(gyre_${folder} PUBLIC ${ARGN})
endfunction()

# gyre_command(NAME LAYER SOURCES...) puts a program in the SDK's bin folder.
function(gyre_command name layer)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE ${layer})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${GYRE_SDK_DIR}/bin"
                                             INSTALL_RPATH "$ORIGIN/../lib")
    add_dependencies(sdk ${name})
endfunction()

gyre_layer(base m)
gyre_layer(jvm gyre_base ${MINIZIP_LIBRARY} ${ZLIB_LIBRARY})
gyre_layer(trace gyre_base)
gyre_layer(compiler gyre_jvm)
gyre_layer(backends gyre_trace gyre_compiler)
gyre_layer(runtime gyre_backends)
gyre_layer(checker gyre_backends ${CJSON_LIBRARY})
gyre_layer(dyntest gyre_checker gyre_runtime)

# What the JVM loads. The linker takes only the code that the JNI entry points reach, so it needs
# neither minizip nor cJSON.
file(GLOB_RECURSE jni_sources CONFIGURE_DEPENDS runtime/jni/*.c)
add_library(gyre SHARED ${jni_sources})
target_link_libraries(gyre PRIVATE gyre_runtime)
set_target_properties(gyre PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${GYRE_SDK_DIR}/lib")
add_dependencies(sdk gyre)
if(NOT GYRE_SANITIZERS AND NOT APPLE)
    target_link_options(gyre PRIVATE LINKER:--no-undefined)
endif()

# What programs load to learn whether a library's tasks can run.
if(NOT APPLE)
    foreach(name IN ITEMS cublas cudnn cufft cusparse cutlass)
        string(REPLACE cutlass cublaslt probed ${name})
        string(TOUPPER LIBRARY_${probed} probed)
        add_library(tornado-${name} MODULE runtime/probe/main.c)
        target_compile_definitions(tornado-${name} PRIVATE PROBED_LIBRARY=${probed})
        target_link_libraries(tornado-${name} PRIVATE gyre_backends)
        set_target_properties(tornado-${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${GYRE_SDK_DIR}/lib")
        add_dependencies(sdk tornado-${name})
    endforeach()
endif()

# SPIRV-Tools, with a C++ runtime of its own: drivers bring theirs, in versions that clash.
# No device on macOS runs SPIR-V.
if(NOT APPLE)
    find_library(SPIRV_TOOLS_LIBRARY libSPIRV-Tools.a REQUIRED)
    add_library(gyre-spirv MODULE backends/spirv/library/main.c)
    target_link_libraries(gyre-spirv PRIVATE ${SPIRV_TOOLS_LIBRARY} -l:libstdc++.a m)
    target_link_options(gyre-spirv PRIVATE -static-libgcc LINKER:--exclude-libs,ALL,--gc-sections)
    set_target_properties(gyre-spirv PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${GYRE_SDK_DIR}/lib")
    add_dependencies(sdk gyre-spirv)
endif()

file(GLOB launcher_sources CONFIGURE_DEPENDS runtime/launcher/*.c)
list(FILTER launcher_sources EXCLUDE REGEX "/main\\.c$")
add_library(gyre_launcher STATIC ${launcher_sources})
target_link_libraries(gyre_launcher PUBLIC gyre_backends)
gyre_command(tornado gyre_launcher runtime/launcher/main.c)
gyre_command(tornado-check gyre_checker checker/main.c)
gyre_command(tornado-dyntest gyre_dyntest dyntest/main.c)

# These read /proc and use inotify.
if(NOT APPLE)
    gyre_layer(profiler gyre_checker ${NCURSESW_LIBRARY} ${TINFO_LIBRARY})
    gyre_layer(lsp gyre_dyntest gyre_profiler ${XML_LIBRARY})
    gyre_command(tornado-prof gyre_profiler profiler/main.c)
    gyre_command(tornado-lsp gyre_lsp lsp/main.c)
endif()

# Defines the target `api`, which writes the API's jars to share/java/tornado in the SDK.
add_subdirectory(api)
add_dependencies(sdk api)
include(cmake/SdkLayout.cmake)
include(cmake/JavacHelper.cmake)
add_subdirectory(integrations)
if(NOT APPLE)
    add_subdirectory(packaging)
endif()

enable_testing()
add_subdirectory(tests)
