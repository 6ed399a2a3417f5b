# Builds for 64-bit Arm with Debian's cross-compiler, and runs the programs under qemu-user.
# unpack_roots.sh fills the two folders.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

cmake_path(SET roots NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../build/aarch64-roots")
set(CMAKE_FIND_ROOT_PATH "${roots}/link")
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES "${roots}/link/usr/include")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-L\"${roots}/link/usr/lib/aarch64-linux-gnu\"")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT}")

set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L "${roots}/run")
set(GYRE_TARGET_JAVA_HOME "${roots}/run/usr/lib/jvm/java-25-openjdk-arm64")
