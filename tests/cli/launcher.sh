# The tornado launcher: flags, the four kinds of program, the argfile and the source cache.
source tests/cli/check.bash
cd "$scratch"

cat >Echo.java <<'EOF'
package demo;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
public class Echo {
    public static void main(String[] args) {
        // Loads libgyre.so, which is when a JVM would warn about native access.
        uk.ac.manchester.tornado.api.runtime.TornadoRuntimeProvider.getTornadoRuntime().getNumBackends();
        System.out.println(String.join("|", args) + " size=" + new FloatArray(3).getSize()
            + " p=" + System.getProperty("p") + " ea=" + Echo.class.desiredAssertionStatus()
            + " kernel=" + System.getProperty("tornado.printKernel"));
        System.exit(Integer.getInteger("status", 0));
    }
}
EOF

run 0 tornado --version
[[ $output =~ ^version=5\.2\.0-jdk[0-9]+ ]] || fail "not a version line"
run 0 tornado -version
expect "Runtime Environment"

# Exact output also shows that the JVM printed no warning.
run 0 tornado Echo.java 'a b' '$(c)'
expect_exactly 'a b|$(c) size=3 p=null ea=false kernel=null'
run 7 tornado --jvm='-Dp=1  -Dstatus=7' -ea -pk Echo.java --params 'x y' --other -- --debug
expect_exactly 'x|y|--other|--debug size=3 p=1 ea=true kernel=true'
run 0 tornado -J=-Dp=2 --printK Echo.java
expect 'p=2 ea=false kernel=true'

sed -i 's/FloatArray(3)/FloatArray(4)/' Echo.java
run 0 tornado Echo.java
expect 'size=4'

echo 'module demo { requires tornado.api; }' >module-info.java
javac -p "$TORNADOVM_HOME/share/java/tornado" -d classes Echo.java module-info.java
jar --create --file demo.jar --main-class demo.Echo -C classes demo
run 0 tornado -cp classes demo.Echo a
expect_exactly 'a size=4 p=null ea=false kernel=null'
run 0 tornado --jvm '-cp classes' demo.Echo
expect 'size=4'
CLASSPATH=classes run 0 tornado demo.Echo
expect 'size=4'
run 0 tornado -jar demo.jar b
expect_exactly 'b size=4 p=null ea=false kernel=null'
run 0 tornado --module-path 'classes -Dp=3' -m demo/demo.Echo --params=c
expect_exactly 'c size=4 p=3 ea=false kernel=null'

# As scripts written for TornadoVM call the JVM.
run 0 java "@$TORNADOVM_HOME/tornado-argfile" "@$TORNADOVM_HOME/etc/exportLists/common-exports" \
    --upgrade-module-path "$TORNADOVM_HOME/share/java/graalJars" \
    --add-modules tornado.runtime,tornado.annotation,tornado.drivers.common,tornado.drivers.opencl \
    -cp classes demo.Echo
expect_exactly ' size=4 p=null ea=false kernel=null'

cp -r "$TORNADOVM_HOME" 'moved $sdk [1]'
run 0 './moved $sdk [1]/bin/tornado' --generate-argfile
run 0 java '@moved $sdk [1]/tornado-argfile' -cp classes demo.Echo
expect 'size=4'
run 0 './moved $sdk [1]/bin/tornado' --printJavaFlags -cp classes
expect 'moved \$sdk [1]/share/java/tornado'
run 0 bash -c "$output demo.Echo"
expect 'size=4'

run 0 tornado --devices
[[ $output =~ ^Driver:\ .*Tornado\ device=0:0\ +\(DEFAULT\) ]] || fail "not a device list"

# A machine that only runs programs need not have the checker's libraries.
run 0 readelf --dynamic "$TORNADOVM_HOME/lib/libgyre.so" "$TORNADOVM_HOME/bin/tornado"
expect libc.so
expect_no libcjson

JAVA_HOME=/no/such/jdk run 0 tornado -cp classes -version
expect "Runtime Environment"

echo 'class Broken { int x = ; }' >Broken.java
run 1 tornado Broken.java
expect 'Broken.java:1: error'
echo 'class Idle {}' >Idle.java
run 1 tornado Idle.java
expect 'Idle.java has no main method'
run 1 tornado Missing.java
expect 'cannot read Missing.java: No such file'
run 2 tornado --nonsense Echo.java
expect '`--nonsense` is not an option'
run 2 tornado --enableProfiler loud Echo.java
expect 'silent or console'
run 2 tornado --jvm
expect '`--jvm` needs a value'
run 2 tornado
expect 'nothing to run'
