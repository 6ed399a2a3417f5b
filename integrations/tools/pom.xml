<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>
    <parent>
        <groupId>gyre</groupId>
        <artifactId>gyre-parent</artifactId>
        <version>0.1.0</version>
    </parent>
    <artifactId>gyre-tools</artifactId>
    <description>tornado-check and tornado-dyntest in a jar, and what the plugins share.</description>

    <dependencies>
        <dependency>
            <groupId>gyre</groupId>
            <artifactId>tornado-api</artifactId>
            <version>${project.version}</version>
        </dependency>
        <dependency>
            <groupId>gyre</groupId>
            <artifactId>tornado-dyntest</artifactId>
            <version>${project.version}</version>
        </dependency>
    </dependencies>

    <build>
        <resources>
            <resource>
                <directory>${gyre.tools}</directory>
            </resource>
        </resources>
    </build>
</project>
