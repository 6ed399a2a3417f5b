<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>
    <parent>
        <groupId>gyre</groupId>
        <artifactId>gyre-parent</artifactId>
        <version>0.1.0</version>
    </parent>
    <artifactId>gyre.gradle.plugin</artifactId>
    <packaging>pom</packaging>
    <description>What Gradle looks for when a build asks for the plugin id gyre.</description>

    <dependencies>
        <dependency>
            <groupId>gyre</groupId>
            <artifactId>gyre-gradle-plugin</artifactId>
            <version>${project.version}</version>
        </dependency>
    </dependencies>
</project>
