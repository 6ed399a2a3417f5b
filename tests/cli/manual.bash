# Takes code out of the manual's pages. Sourced after check.bash.
: "${scratch:?}"

# blocks LANGUAGE PAGE...: writes each fenced block to a numbered file named for its language.
blocks() {
    awk -v language="$1" -v folder="$scratch" '
        /^```$/ { file = "" }
        file { print > file }
        $0 == "```" language { file = folder "/Block" ++count "." language }' "${@:2}"
}

# run_programs PAGE...: each block of Java is a program, with a comment that says what it prints.
run_programs() {
    local source printed
    blocks java "$@"
    for source in "$scratch"/Block*.java; do
        printed=$(sed -n 's|.*// prints ||p' "$source")
        [[ $printed ]] || fail "a program does not say what it prints"
        run 0 tornado -Dtornado.recover.bailout=false "$source"
        expect "$printed"
    done
}
