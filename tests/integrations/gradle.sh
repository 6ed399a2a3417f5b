# The manual's Gradle project passes, and then fails on a race.
source tests/integrations/artifacts.bash

[[ -d $repository/gyre/gyre-gradle-plugin ]] || skip "there is no Gradle 9 on PATH; .ci/run fetches it"
new_project
save_block build-tools.md settings.gradle
save_block build-tools.md build.gradle
# One daemon serves these builds, and no other.
export GRADLE_USER_HOME=$scratch/gradle GRADLE_OPTS=${quick_jvm[*]}
trap 'gradle --stop >/dev/null; rm -rf "$scratch"' EXIT
echo "org.gradle.jvmargs=${quick_jvm[*]}" >gradle.properties
build=(gradle "-Dmaven.repo.local=$repository" --offline --console=plain --warning-mode=fail --configuration-cache
    --continue check)

run 0 "${build[@]}"
expect "1 kernel checked: 0 errors"
expect "VectorAdd#add: passed"
run 0 "${build[@]}"
expect "Reusing configuration cache"
expect ":gyreDyntest UP-TO-DATE"

add_kernel "$race"
run 1 "${build[@]}"
expect "$PWD/src/main/java/Added.java:7:17: error[E0303]"
expect "tornado-check found errors"
expect "tornado-dyntest found errors"
run 0 jq -r '.runs[0].results[].ruleId' build/reports/gyreCheck/check.sarif
expect_exactly E0303
