# The libraries that the commands use. An SDK runs where none of them is installed.
#
# Static archives come first: a JVM and its drivers run inside tornado-dyntest, and must get the
# system's zlib, not an older copy of ours. A library that has no archive is carried in lib/.

set(GYRE_LICENCE_DIR "${GYRE_SDK_DIR}/share/doc/gyre/licences")

# gyre_licence(NAME PACKAGES...) copies the notice of the first of these Debian packages that has one.
function(gyre_licence name)
    foreach(package IN LISTS ARGN)
        if(EXISTS "/usr/share/doc/${package}/copyright")
            configure_file("/usr/share/doc/${package}/copyright" "${GYRE_LICENCE_DIR}/${name}.txt" COPYONLY)
            return()
        endif()
    endforeach()
    set_property(GLOBAL APPEND PROPERTY GYRE_MISSING_LICENCES ${name})
endfunction()

function(gyre_library variable name package)
    find_library(${variable} NAMES lib${name}.a ${name} REQUIRED)
    gyre_licence(${name} ${package})
    if(${variable} MATCHES "\\.so$")
        execute_process(COMMAND ${CMAKE_READELF} --dynamic "${${variable}}" OUTPUT_VARIABLE dynamic)
        string(REGEX MATCH "lib${name}\\.so\\.[0-9]+" soname "${dynamic}")
        configure_file("${${variable}}" "${GYRE_SDK_DIR}/lib/${soname}" COPYONLY)
    endif()
endfunction()

gyre_library(MINIZIP_LIBRARY minizip libminizip-dev)
gyre_library(ZLIB_LIBRARY z zlib1g-dev)
gyre_library(CJSON_LIBRARY cjson libcjson-dev)
if(NOT APPLE)
    gyre_library(NCURSESW_LIBRARY ncursesw libncurses-dev)
    gyre_library(TINFO_LIBRARY tinfo libncurses-dev)
    gyre_library(XML_LIBRARY expat libexpat1-dev)
    # These two are in libgyre-spirv.so. The notices refer to the last two texts by Debian's paths.
    gyre_licence(spirv-tools spirv-tools)
    gyre_licence(stdc++ libstdc++6)
    foreach(text IN ITEMS Apache-2.0 GPL-3)
        if(EXISTS /usr/share/common-licenses/${text})
            configure_file(/usr/share/common-licenses/${text} "${GYRE_LICENCE_DIR}/${text}.txt" COPYONLY)
        endif()
    endforeach()
endif()
