<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>
    <parent>
        <groupId>gyre</groupId>
        <artifactId>gyre-parent</artifactId>
        <version>0.1.0</version>
        <relativePath>../..</relativePath>
    </parent>
    <artifactId>graaljs-example</artifactId>
    <description>Calls kernels from JavaScript.</description>

    <properties>
        <maven.install.skip>true</maven.install.skip>
        <graal.version>25.6.5.1</graal.version>
    </properties>

    <dependencies>
        <dependency>
            <groupId>gyre</groupId>
            <artifactId>tornado-api</artifactId>
            <version>${project.version}</version>
        </dependency>
        <dependency>
            <groupId>org.graalvm.polyglot</groupId>
            <artifactId>polyglot</artifactId>
            <version>${graal.version}</version>
        </dependency>
        <dependency>
            <groupId>org.graalvm.js</groupId>
            <artifactId>js-language</artifactId>
            <version>${graal.version}</version>
            <scope>runtime</scope>
        </dependency>
    </dependencies>

    <build>
        <plugins>
            <plugin>
                <artifactId>maven-dependency-plugin</artifactId>
            </plugin>
        </plugins>
    </build>
</project>
