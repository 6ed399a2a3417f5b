# The adapter: alone, in the manual's program, and on a cluster that loses an executor.
source tests/integrations/artifacts.bash

example=$root/integrations/examples/spark
expect_in_file spark.md Norms.java "$example/src/main/java/Norms.java"
expect_in_file spark.md main "$example/src/main/java/Norms.java"

# A Spark installation that has none of our jars, so that they must reach the executors by --jars.
export SPARK_HOME=$scratch/spark SPARK_SCALA_VERSION=2.13 SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost
mkdir -p "$SPARK_HOME/jars" "$scratch/job"
cd "$scratch/job"
ln -s "$example"/target/jars/* "$SPARK_HOME/jars"
mv "$SPARK_HOME"/jars/{tornado-api,gyre-spark}-* .
ln -s "$example"/target/spark-example-*.jar norms.jar
ours=(tornado-api-*.jar gyre-spark-*.jar)
class_path="classes:${ours[0]}:${ours[1]}:$SPARK_HOME/jars/*"
flags="${quick_jvm[*]} -Dtornado.recover.bailout=false -Djava.io.tmpdir=$scratch --enable-native-access=ALL-UNNAMED"

javac "${quick_jvm[@]/#/-J}" -proc:none -Xlint:all,-path -Werror -cp "$class_path" -d classes \
    "$root"/tests/integrations/spark/*.java "$root"/tests/java/support/{Check,Runner}.java
jar "${quick_jvm[@]/#/-J}" --create --file cluster.jar -C classes .

JDK_JAVA_OPTIONS=$flags run 0 java -Dtornado.simulator.priority=1 -Dgyre.spark.idle.seconds=5 -cp "$class_path" \
    support.Runner gyre.spark.BatchesTest
JDK_JAVA_OPTIONS=$flags GYRE_BACKENDS=ptx LD_LIBRARY_PATH=$GYRE_TESTS/cuda-stand-in CUDA_VISIBLE_DEVICES=3,GPU-gone \
    run 0 java -cp "$class_path" support.Runner gyre.spark.DriversTest testAnAddressIsLookedUpInTheVariable
JDK_JAVA_OPTIONS=$flags GYRE_BACKENDS=metal \
    run 0 java -cp "$class_path" support.Runner gyre.spark.DriversTest testNoDriverFailsTheTask

# Maven Central has Spark's jars, and not its scripts.
spark-submit() {
    JDK_JAVA_OPTIONS=$flags timeout 300 java -cp "$SPARK_HOME/jars/*" --add-opens=java.base/sun.nio.ch=ALL-UNNAMED \
        -Dspark.ui.enabled=false org.apache.spark.deploy.SparkSubmit "$@"
}

run 0 eval "$(block spark.md submit.sh)"
expect "total 1598000.0"

# The simulator's GPUs are its devices 0 and 2.
cat >gpus.sh <<'SCRIPT'
#!/bin/sh
echo '{"name": "gpu", "addresses": ["0", "2"]}'
SCRIPT
chmod +x gpus.sh
block spark.md spark-defaults.conf | grep -v discoveryScript >spark.conf
cat >>spark.conf <<CONF
spark.worker.resource.gpu.amount 2
spark.worker.resource.gpu.discoveryScript $PWD/gpus.sh
spark.executor.cores 1
spark.executor.extraJavaOptions -Dtornado.simulator.priority=1
spark.cores.max 2
spark.scheduler.minRegisteredResourcesRatio 1
CONF
run 0 spark-submit --master 'local-cluster[1,2,2048]' --properties-file spark.conf --jars "${ours[0]},${ours[1]}" \
    --class gyre.spark.Cluster cluster.jar "$scratch/victim"
expect "partitions by process"
expect "Lost executor"
