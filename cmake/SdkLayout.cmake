# The rest of the SDK: what scripts written for TornadoVM expect to find in it.

file(WRITE "${GYRE_SDK_DIR}/etc/java-home" "${GYRE_JAVA_HOME}")
file(WRITE "${GYRE_SDK_DIR}/etc/tornado.backend" "tornado.backends=cuda-backend,opencl-backend,ptx-backend,spirv-backend\n")
file(MAKE_DIRECTORY "${GYRE_SDK_DIR}/share/java/graalJars" "${GYRE_SDK_DIR}/lib")
file(COPY "${CMAKE_SOURCE_DIR}/LICENSE" DESTINATION "${GYRE_SDK_DIR}")
configure_file(docs/findings.md "${GYRE_SDK_DIR}/share/doc/gyre/findings.md" COPYONLY)
configure_file(checker/include/metal_stdlib "${GYRE_SDK_DIR}/share/gyre/include/metal_stdlib" COPYONLY)

set(backends opencl cuda ptx spirv metal)
foreach(list IN ITEMS common ${backends})
    file(WRITE "${GYRE_SDK_DIR}/etc/exportLists/${list}-exports" "# Gyre needs no exports.\n")
endforeach()

# These only have to resolve, except that drivers.common holds the device query.
list(TRANSFORM backends PREPEND drivers. OUTPUT_VARIABLE modules)
list(APPEND modules drivers.common runtime annotation)
list(TRANSFORM modules PREPEND tornado.)
set(work "${CMAKE_BINARY_DIR}/modules")
file(REMOVE_RECURSE "${work}/src")
foreach(module IN LISTS modules)
    file(CONFIGURE OUTPUT "${work}/src/${module}/module-info.java"
         CONTENT "module ${module} { requires transitive tornado.api; }\n")
endforeach()

# One run of javac builds the libraries' modules with them.
set(library_folder "${CMAKE_SOURCE_DIR}/api/src-libraries")
file(GLOB library_modules RELATIVE "${library_folder}" "${library_folder}/*")
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS "${library_folder}/*.java")
list(APPEND modules ${library_modules})
set(jars)
set(pack)
foreach(module IN LISTS modules)
    string(REPLACE . - name ${module})
    set(jar "${GYRE_JAR_DIR}/${name}-5.2.0.jar")
    list(APPEND jars "${jar}")
    list(APPEND pack COMMAND ${CMAKE_COMMAND} -E chdir "${work}/classes/${module}"
                             ${CMAKE_COMMAND} -E tar cf "${jar}" --format=zip .)
endforeach()
list(JOIN modules , module_names)
set(query_folder "${CMAKE_SOURCE_DIR}/api/src-drivers")
file(GLOB_RECURSE query_sources CONFIGURE_DEPENDS "${query_folder}/*.java")
add_custom_command(
    OUTPUT ${jars}
    COMMAND ${CMAKE_COMMAND} -E rm -rf "${work}/classes" ${jars}
    COMMAND "${GYRE_JAVAC}" ${GYRE_JAVAC_FLAGS} -source 21 -target 21 -Xlint:all,-options -Werror
            --module-path "${GYRE_JAR_DIR}" --module-source-path "${work}/src:${library_folder}"
            --module-source-path "tornado.drivers.common=${query_folder}:${work}/src/tornado.drivers.common"
            -d "${work}/classes" --module ${module_names}
    ${pack}
    DEPENDS api ${query_sources} ${library_sources} "${CMAKE_CURRENT_LIST_FILE}"
    COMMENT "Building the device query, the libraries' modules and the empty ones"
    VERBATIM)

add_custom_command(
    OUTPUT "${GYRE_SDK_DIR}/tornado-argfile"
    COMMAND tornado --generate-argfile
    DEPENDS tornado api
    COMMENT "Writing tornado-argfile"
    VERBATIM)
add_custom_target(sdk_layout DEPENDS ${jars} "${GYRE_SDK_DIR}/tornado-argfile")
add_dependencies(sdk sdk_layout)
