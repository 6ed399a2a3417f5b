# The JDK that builds the SDK, and the JDKs that the tests run on.
set(GYRE_JAVA_HOME "$ENV{JAVA_HOME}" CACHE PATH "A JDK, version 25 or later")
set(GYRE_TEST_JDKS "" CACHE STRING "More JDKs to run the Java tests on")

function(gyre_jdk_version home result)
    set(version 0)
    if(EXISTS "${home}/bin/javac" AND EXISTS "${home}/release")
        file(STRINGS "${home}/release" line REGEX "^JAVA_VERSION=")
        string(REGEX MATCH "[0-9]+" version "${line}")
    endif()
    set(${result} ${version} PARENT_SCOPE)
endfunction()

gyre_jdk_version("${GYRE_JAVA_HOME}" GYRE_JAVA_VERSION)
if(GYRE_JAVA_VERSION LESS 25)
    message(FATAL_ERROR "'${GYRE_JAVA_HOME}' is not a JDK 25 or later. Run ./dev build, or set "
                        "GYRE_JAVA_HOME.")
endif()
set(GYRE_JAVA "${GYRE_JAVA_HOME}/bin/java")
set(GYRE_JAVAC "${GYRE_JAVA_HOME}/bin/javac")
set(GYRE_JAR "${GYRE_JAVA_HOME}/bin/jar")
set(GYRE_JAR_DIR "${GYRE_SDK_DIR}/share/java/tornado")
# javac is a short-lived process: these flags halve its time.
set(GYRE_JAVAC_FLAGS -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -encoding UTF-8 -g -proc:none)
