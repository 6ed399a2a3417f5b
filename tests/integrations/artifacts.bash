# Sourced by the integrations' tests: a Maven repository of their own, and no SDK.
source tests/cli/check.bash

command -v mvn >/dev/null || skip "there is no mvn on PATH"
root=$PWD
repository=$GYRE_TESTS/repository
# Maven writes only to the first. It reads the second for what the first lacks, and install.sh
# makes sure that none of our artifacts is among that.
export MAVEN_ARGS="--batch-mode --no-transfer-progress"
repositories=("-Dmaven.repo.local=$repository" "-Dmaven.repo.local.tail=$HOME/.m2/repository")
quick_jvm=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
export MAVEN_OPTS=${quick_jvm[*]} LC_ALL=C.UTF-8 XDG_CACHE_HOME="$scratch/ma mémoire"
PATH=${PATH#"$TORNADOVM_HOME/bin:"}
export -n TORNADOVM_HOME

maven() {
    mvn "${repositories[@]}" "$@"
}

# block PAGE NAME: prints the fenced block of docs/PAGE that has NAME after its language.
block() {
    awk -v name="$2" '/^```/ { inside = $2 == name; found += inside; next } inside; END { exit !found }' \
        "$root/docs/$1"
}

save_block() {
    local text
    text=$(block "$1" "$2")
    echo "$text" >"$2"
}

# expect_in_file PAGE NAME FILE: the block is a part of the file, apart from indentation.
expect_in_file() {
    local excerpt
    excerpt=$(block "$1" "$2" | sed 's/^ *//')
    run 0 sed 's/^ *//' "$3"
    expect "$excerpt"
}

# Enters a fresh project with one kernel.
new_project() {
    mkdir -p "$scratch/my café/src/main/java"
    cd "$scratch/my café" || return
    cp "$root/examples/VectorAdd.java" src/main/java
}

# add_kernel STATEMENT: a second class, with that statement at line 7, in a parallel loop.
add_kernel() {
    cat >src/main/java/Added.java <<JAVA
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;

class Added {
    static void kernel(IntArray in, IntArray out) {
        for (@Parallel int i = 0; i < in.getSize(); i++) {
            $1
        }
    }
}
JAVA
}

export race='out.set(0, out.get(0) + in.get(i));'
# Only running it shows that two iterations can meet.
export hidden_race='out.set(in.get(i) & 7, out.get(in.get(i) & 7) + 1);'
