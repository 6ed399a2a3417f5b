# The part of the SDK that the plugins for Maven and Gradle carry. install.sh builds the rest.

gyre_bundle(lay_out tools "${CMAKE_CURRENT_BINARY_DIR}/tools" "${GYRE_SDK_DIR}"
            bin/tornado-check bin/tornado-dyntest lib/lib* share/java/tornado/*.jar share/gyre/include/*
            share/doc/gyre/findings.md)
add_custom_target(tools_bundle ALL COMMAND ${lay_out} COMMENT "Laying out the plugins' tools" VERBATIM)
add_dependencies(tools_bundle sdk)
