# CPack reads this once for each kind of package. Install.cmake.in tells them apart by component.
if(CPACK_GENERATOR STREQUAL TGZ)
    list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
    set(CPACK_INSTALL_CMAKE_PROJECTS "${build_folder};Gyre;sdk;/")
else()
    # With this, the script sees /usr as its prefix, and not the folder in which the files are staged.
    set(CPACK_SET_DESTDIR ON)
    set(CPACK_INSTALL_PREFIX /usr)
endif()
