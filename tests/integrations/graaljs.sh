# JavaScript builds a task graph of Java kernels, as docs/languages.md shows.
source tests/integrations/artifacts.bash

script=integrations/examples/graaljs/src/main/js/quotients.js
expect_in_file languages.md quotients.js "$script"
expect_in_file languages.md Kernels.java integrations/examples/graaljs/src/main/java/Kernels.java
JDK_JAVA_OPTIONS="${quick_jvm[*]} -Dtornado.recover.bailout=false -Dtornado.threadInfo=true" \
    run 0 bash -c "$(block languages.md run.sh | sed 1d)"
expect script.divide
expect script.sum
expect_no WARNING
mapfile -t lines < <(sed -n 's|.*// prints ||p' "$script")
run 0 grep -x -e "${lines[0]}" -e "${lines[1]}" <<<"$output"
expect_exactly "$(printf '%s\n' "${lines[@]}")"
