# Native files for a jar to carry. Included, this defines gyre_bundle, which runs it as a script.
# The API's internal class Bundle reads the result.

if(NOT CMAKE_SCRIPT_MODE_FILE)
    # gyre_bundle(RESULT NAME OUTPUT ROOT PATTERNS...) sets RESULT to a command that lays out the
    # files under ROOT that match, as the resources of the bundle NAME in the folder OUTPUT.
    function(gyre_bundle result name output root)
        string(REPLACE arm64 aarch64 processor "${CMAKE_SYSTEM_PROCESSOR}")
        list(JOIN ARGN , patterns)
        set(${result} ${CMAKE_COMMAND} "-DNAME=${name}-${CMAKE_SYSTEM_NAME}-${processor}"
            "-DOUTPUT=${output}" "-DROOT=${root}" "-DPATTERNS=${patterns}" "-DSTRIP=${CMAKE_STRIP}"
            "-DLICENCES=${GYRE_LICENCE_DIR}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}" PARENT_SCOPE)
    endfunction()
    return()
endif()

# Left empty, one of these would make a pattern that starts at the root of the file system.
if(NOT ROOT OR NOT LICENCES OR NOT OUTPUT)
    message(FATAL_ERROR "ROOT, LICENCES and OUTPUT must be set")
endif()
set(folder "${OUTPUT}/META-INF/gyre/${NAME}")
file(REMOVE_RECURSE "${OUTPUT}")
string(REPLACE , ";" patterns "${PATTERNS}")
list(TRANSFORM patterns PREPEND "${ROOT}/")
file(GLOB_RECURSE files RELATIVE "${ROOT}" ${patterns})
foreach(file IN LISTS files)
    set(copy "${folder}/${file}")
    cmake_path(GET copy PARENT_PATH parent)
    file(MAKE_DIRECTORY "${parent}")
    file(COPY_FILE "${ROOT}/${file}" "${copy}")
    if(file MATCHES "^bin/|libgyre")
        execute_process(COMMAND "${STRIP}" -S "${copy}" COMMAND_ERROR_IS_FATAL ANY)
    endif()
    file(SIZE "${copy}" size)
    file(SHA256 "${copy}" digest)
    string(APPEND index "${size} ${file}\n")
    string(APPEND digests "${digest} ${file}\n")
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING "${digest}" 0 32 digest)
file(WRITE "${folder}/index" "${digest}\n${index}")
file(GLOB licences "${LICENCES}/*")
file(COPY "${CMAKE_CURRENT_LIST_DIR}/../LICENSE" ${licences} DESTINATION "${OUTPUT}/META-INF/gyre/licences")
