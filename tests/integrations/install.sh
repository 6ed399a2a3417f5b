# Builds the artifacts for the other tests here, as `./dev maven -P examples` would.
source tests/integrations/artifacts.bash

rm -rf "$repository/gyre"
run 0 integrations/install.sh "$GYRE_TESTS/../integrations/tools" "${repositories[@]}" -P examples

built=$output
version=$("$TORNADOVM_HOME/bin/tornado" --version | sed -n 's/^gyre=//p')
# shellcheck disable=SC2016 # Markdown's quotes.
mapfile -t artifacts < <(sed -n '/^## Artifacts/,/^## /s/^| \(`[^|]*\)|.*/\1/p' docs/build-tools.md | grep -o '[a-z][a-z-]*')
((${#artifacts[@]} >= 10)) || fail "the page lists only: ${artifacts[*]}"
for artifact in "${artifacts[@]}"; do
    [[ $artifact != gyre-gradle-plugin ]] || [[ $built != *"Gradle plugin is left out"* ]] || continue
    run 0 ls "$repository/gyre/$artifact/$version/$artifact-$version".{jar,pom}
done
run 0 cmp "$repository"/gyre/tornado-api/*/*.jar "$TORNADOVM_HOME"/share/java/tornado/tornado-api-*.jar
