# What every way of installing must give.
source tests/cli/check.bash

# as_user PREFIX COMMAND...: with nothing but PATH to find Gyre and the JDK by.
as_user() {
    env -i HOME="$scratch/home" PATH="$1/bin:$JAVA_HOME/bin:/usr/bin:/bin" LC_ALL=C.UTF-8 "${@:2}"
}

# works_from PREFIX SDK: checks, tests, runs and profiles an example, outside the checkout.
works_from() (
    local example=$2/examples/VectorAdd.java
    cd "$scratch" || exit
    run 0 as_user "$1" tornado --doctor
    expect " in $2"
    expect "Gyre is ready"
    run 0 as_user "$1" tornado-check "$example"
    expect "1 kernel"
    run 0 as_user "$1" tornado-dyntest --trials 0 --max-array-size 1024 "$example"
    expect "1 passed"
    run 0 as_user "$1" tornado-prof report -- tornado -Dtornado.recover.bailout=false "$example"
    expect "[11.0, 22.0, 33.0, 44.0]"
    expect "VectorAdd.add"
    run 0 as_user "$1" tornado-lsp --version
)

# names_none_of FOLDER PATHS...
names_none_of() {
    local path
    for path in "${@:2}"; do
        run 1 grep -rlF -- "$path" "$1"
        run 0 find "$1" -lname "*$path*"
        expect_exactly ""
    done
}
