# Manual pages and completions, `cmake --install`, and CPack's tarball and .deb: see docs/install.md.

add_executable(write-manuals main.c man_page.c completion.c)
target_link_libraries(write-manuals PRIVATE gyre_lsp gyre_launcher)
set(folders man/man1 bash-completion/completions zsh/site-functions fish/vendor_completions.d)
list(TRANSFORM folders PREPEND "${GYRE_SDK_DIR}/share/")
add_custom_command(
    OUTPUT "${GYRE_SDK_DIR}/share/man/man1/tornado.1"
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folders}
    COMMAND write-manuals "${GYRE_SDK_DIR}/share"
    DEPENDS write-manuals
    COMMENT "Writing the manual pages and completions"
    VERBATIM)
add_custom_target(manuals DEPENDS "${GYRE_SDK_DIR}/share/man/man1/tornado.1")
add_dependencies(sdk manuals)

get_property(missing_licences GLOBAL PROPERTY GYRE_MISSING_LICENCES)
configure_file(Install.cmake.in Install.cmake @ONLY)
install(SCRIPT "${CMAKE_CURRENT_BINARY_DIR}/Install.cmake" ALL_COMPONENTS)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME gyre)
set(CPACK_PACKAGE_FILE_NAME gyre-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY "${CMAKE_BINARY_DIR}/../packages")
set(CPACK_PACKAGE_CONTACT "The Gyre maintainers" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Java kernels on GPUs and CPUs")
set(CPACK_PACKAGE_DESCRIPTION "Gyre implements the TornadoVM 5.2 API on a stock JDK, and comes with a
checker, a tester, a profiler and a language server.")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_SOURCE_DIR}/PackageKinds.cmake")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${GYRE_SDK_DIR}/lib")
# A JDK need not come from a package, and Debian 12 has none that is new enough.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "openjdk-25-jdk-headless | java21-sdk-headless, ocl-icd-libopencl1, pocl-opencl-icd | opencl-icd")
include(CPack)
