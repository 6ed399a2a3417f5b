# The manual's Maven project runs a kernel on the device, and fails its build on a race.
source tests/integrations/artifacts.bash

new_project
save_block build-tools.md pom.xml
workflow=$root/integrations/github/kernels.yml
read -ra verify < <(sed -n 's/.*run: mvn //p' "$workflow")
sarif=$(sed -n 's/.*sarif_file: //p' "$workflow")
answer='[11.0, 22.0, 33.0, 44.0]'

add_kernel "$race"
run 1 maven "${verify[@]}"
expect "[ERROR] $PWD/src/main/java/Added.java:7:17: error[E0303]"
expect "$race"
expect "tornado-check found errors"
run 0 jq -r '.runs[0].results[] | "\(.ruleId) \(.locations[0].physicalLocation.artifactLocation.uri)"' "$sarif"
expect "E0303 file:///"
expect "/my%20caf%C3%A9/src/main/java/Added.java"

add_kernel "$hidden_race"
run 1 maven "${verify[@]}" -Dgyre.dyntest.options=--device=none,--max-array-size=1000
expect "2 kernels checked: 0 errors"
expect "Added.java:7:17: error[E0701]"
expect "tornado-dyntest found errors"
run 0 cat target/gyre/TEST-dyntest.xml
expect 'failures="1"'

rm src/main/java/Added.java
mkdir -p src/test/java
cp "$root/tests/integrations/maven/KernelTest.java" src/test/java
sed -i "/<\/build>/r $root/tests/integrations/maven/profile.xml" pom.xml
run 0 maven "${verify[@]}" -P whole "-DargLine=${quick_jvm[*]} -Dtornado.recover.bailout=false"
expect "Tests run: 2, Failures: 0, Errors: 0, Skipped: 0"
expect surefire.add
expect "VectorAdd#add: passed"
expect_no Simulated
run 0 jq '.runs[0].results | length' "$sarif"
expect_exactly 0

cd target
cp "$repository"/gyre/tornado-api/*/*.jar .
run 0 env -i "PATH=$JAVA_HOME/bin:/usr/bin" "LC_ALL=$LC_ALL" "HOME=$scratch" "$BASH" -c "$(block build-tools.md run.sh)"
expect_exactly "$answer"
run 0 java "${quick_jvm[@]}" -Dtornado.recover.bailout=false -jar app-1-shaded.jar
expect_exactly "$answer"

# A wrong option, and then a module with no kernel.
cd ..
run 1 maven gyre:dyntest -Dgyre.dyntest.options=--trails=3
expect 'is not an option'
expect "tornado-dyntest could not finish"
rm target/classes/*.class
run 0 maven gyre:check gyre:dyntest
