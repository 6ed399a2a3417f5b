# Run by hand, after the tests here: times the Maven goals on a project with KERNELS kernels.
#   JAVA_HOME=JDK TORNADOVM_HOME=$PWD/build/sdk GYRE_TESTS=$PWD/build/release/tests \
#       bash tests/integrations/time_goals.bash KERNELS
source tests/integrations/artifacts.bash

new_project
save_block build-tools.md pom.xml
for ((k = 1; k < $1; k++)); do
    add_kernel "out.set(i, (in.get(i) * $k + (in.get(i) >> $((k % 31)))) ^ i);"
    sed "s/Added/Kernel$k/" src/main/java/Added.java >"src/main/java/Kernel$k.java"
    rm src/main/java/Added.java
done
run 0 maven compile

measure() {
    local TIMEFORMAT="$1: %R s elapsed, %U s user, %S s system"
    time run 0 maven --offline "${@:2}"
}
measure "Maven alone" gyre:check -Dgyre.skip
measure "check, unpacking the tools" gyre:check
measure check gyre:check
measure "dyntest, empty caches" gyre:dyntest
measure dyntest gyre:dyntest
