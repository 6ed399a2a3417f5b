# The API's jars.

set(tools "${CMAKE_CURRENT_SOURCE_DIR}/tools")
set(run_tool "${GYRE_JAVA}" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")

# TornadoVM's programs are built for JDK 21. --release 21 would refuse MemorySegment, a preview there.
set(language -source 21 -target 21)

file(GLOB_RECURSE templates CONFIGURE_DEPENDS templates/*)
add_custom_command(
    OUTPUT generated.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf "${generated}"
    COMMAND ${run_tool} "${tools}/Generate.java" "${CMAKE_CURRENT_SOURCE_DIR}/templates"
            "${generated}"
    COMMAND ${CMAKE_COMMAND} -E touch generated.stamp
    DEPENDS ${templates} "${tools}/Generate.java"
    COMMENT "Expanding the API's templates"
    VERBATIM)

# gyre_module(NAME FOLDERS... USES JARS... DEPENDS FILES...) compiles the module NAME from the Java
# files under FOLDERS, and sets NAME to its jar.
function(gyre_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;DEPENDS")
    string(REPLACE . - jar_name ${name})
    set(jar "${GYRE_JAR_DIR}/${jar_name}-5.2.0.jar")
    if(name STREQUAL tornado.api) # It enters the SDK below.
        set(jar "${CMAKE_CURRENT_BINARY_DIR}/${jar_name}-classes.jar")
    endif()
    set(classes "${CMAKE_CURRENT_BINARY_DIR}/classes")
    list(JOIN arg_UNPARSED_ARGUMENTS : source_path)
    if(arg_USES)
        list(JOIN arg_USES : jars)
        set(module_path --module-path "${jars}")
    endif()
    list(GET arg_UNPARSED_ARGUMENTS 0 folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.java")
    # Concatenation by invokedynamic would add tens of milliseconds to a program's start.
    add_custom_command(
        OUTPUT "${jar}"
        COMMAND ${CMAKE_COMMAND} -E rm -rf "${classes}/${name}"
        COMMAND ${CMAKE_COMMAND} -E make_directory "${GYRE_JAR_DIR}" "${classes}"
        COMMAND "${GYRE_JAVAC}" ${GYRE_JAVAC_FLAGS} ${language} -XDstringConcat=inline
                -Xlint:all,-options -Werror --module-source-path "${name}=${source_path}"
                ${module_path} -d "${classes}" --module ${name}
        COMMAND "${GYRE_JAR}" --create --no-compress --file "${jar}" -C "${classes}/${name}" .
        DEPENDS ${sources} ${arg_USES} ${arg_DEPENDS}
        COMMENT "Building ${jar_name}"
        VERBATIM)
    set(${name} "${jar}" PARENT_SCOPE)
endfunction()

gyre_module(tornado.api "${CMAKE_CURRENT_SOURCE_DIR}/src" "${generated}" DEPENDS generated.stamp)

# With the native code inside, the jar works away from the SDK too.
include(../cmake/Bundle.cmake)
set(api_jar "${GYRE_JAR_DIR}/tornado-api-5.2.0.jar")
gyre_bundle(lay_out runtime "${CMAKE_CURRENT_BINARY_DIR}/native" "${GYRE_SDK_DIR}/lib" libgyre*)
add_custom_command(
    OUTPUT "${api_jar}"
    COMMAND ${lay_out}
    COMMAND ${CMAKE_COMMAND} -E copy "${tornado.api}" whole.jar
    COMMAND "${GYRE_JAR}" -J-XX:TieredStopAtLevel=1 --update --no-compress --file whole.jar -C native .
    COMMAND ${CMAKE_COMMAND} -E copy whole.jar "${api_jar}"
    DEPENDS "${tornado.api}" gyre $<TARGET_NAME_IF_EXISTS:gyre-spirv> ../cmake/Bundle.cmake
    COMMENT "Adding the native code to tornado-api"
    VERBATIM)

find_file(EJML_CORE ejml-core.jar PATH_SUFFIXES share/java REQUIRED)
find_file(EJML_SIMPLE ejml-simple.jar PATH_SUFFIXES share/java REQUIRED)
gyre_module(tornado.matrices "${CMAKE_CURRENT_SOURCE_DIR}/src-matrices"
            USES "${tornado.api}" "${EJML_CORE}" "${EJML_SIMPLE}")
gyre_module(tornado.dyntest "${CMAKE_SOURCE_DIR}/dyntest/java" USES "${tornado.api}")

add_custom_target(api DEPENDS "${api_jar}" "${tornado.dyntest}" "${tornado.matrices}")
