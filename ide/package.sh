#!/usr/bin/env bash
# Packages the editors' plugins in build/ide, for the SDK in build/sdk. `./dev ide` runs it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
sdk=$PWD/build/sdk out=$PWD/build/ide
jdk=$(<"$sdk/etc/java-home")
mkdir -p "$out"

package_vscode() (
    cd ide/vscode
    [[ node_modules/.package-lock.json -nt package-lock.json ]] ||
        npm ci --silent --no-audit --no-fund --ignore-scripts
    npm run --silent check
    npm run --silent bundle
    printf %s "$sdk" >out/sdk-home
    cp ../../LICENSE out
    npm run --silent package -- --out "$out/gyre.vsix" >/dev/null
)

# The Gradle build needs JetBrains' own repositories. This one needs only Maven Central.
package_intellij() {
    if [[ ! $out/libraries -nt ide/libraries.xml ]]; then
        rm -rf "$out/libraries"
        mvn --quiet --batch-mode --file ide/libraries.xml -DoutputDirectory="$out/libraries" >&2
    fi
    # The plugin runs on the IDE's own runtime, which is Java 21 in the oldest IDE that it supports.
    local stand_ins javac=("$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 --release 21 -proc:none -Werror
        '-Xlint:all,-classfile,-path')
    mapfile -t stand_ins < <(find ide/intellij/stand-ins -name '*.java')
    rm -rf "$out/stand-ins" "$out/intellij"
    "${javac[@]}" -cp "$out/libraries/*" -d "$out/stand-ins" "${stand_ins[@]}"
    "${javac[@]}" -cp "$out/stand-ins:$out/libraries/*" -d "$out/intellij/classes" \
        ide/intellij/src/main/java/gyre/intellij/*.java
    printf %s "$sdk" >"$out/intellij/classes/sdk-home"
    mkdir -p "$out/intellij/gyre-intellij/lib"
    "$jdk/bin/jar" --create --file "$out/intellij/gyre-intellij/lib/gyre-intellij.jar" \
        -C "$out/intellij/classes" . -C ide/intellij/src/main/resources .
    "$jdk/bin/jar" --create --no-manifest --file "$out/gyre-intellij.zip" -C "$out/intellij" gyre-intellij
}

package_vscode
package_intellij
echo "wrote build/ide/gyre.vsix and build/ide/gyre-intellij.zip"
