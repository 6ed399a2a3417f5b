<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>
    <parent>
        <groupId>gyre</groupId>
        <artifactId>gyre-parent</artifactId>
        <version>0.1.0</version>
    </parent>
    <artifactId>gyre-gradle-plugin</artifactId>
    <description>Checks and tests a Gradle project's kernels.</description>

    <dependencies>
        <dependency>
            <groupId>gyre</groupId>
            <artifactId>gyre-tools</artifactId>
            <version>${project.version}</version>
        </dependency>
    </dependencies>

    <build>
        <plugins>
            <plugin>
                <artifactId>maven-compiler-plugin</artifactId>
                <configuration>
                    <compilerArgs combine.children="append">
                        <!-- Gradle's own jars name files and annotations that it does not ship. -->
                        <arg>-Xlint:-path,-classfile</arg>
                        <arg>-classpath</arg>
                        <arg>${gradle.api}${project.basedir}/../tools/target/classes</arg>
                    </compilerArgs>
                </configuration>
            </plugin>
        </plugins>
    </build>
</project>
