<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>
    <parent>
        <groupId>gyre</groupId>
        <artifactId>gyre-parent</artifactId>
        <version>0.1.0</version>
    </parent>
    <artifactId>gyre-maven-plugin</artifactId>
    <packaging>maven-plugin</packaging>
    <description>Checks and tests a project's kernels.</description>
    <prerequisites>
        <maven>3.10</maven>
    </prerequisites>

    <dependencies>
        <dependency>
            <groupId>gyre</groupId>
            <artifactId>gyre-tools</artifactId>
            <version>${project.version}</version>
        </dependency>
        <dependency>
            <groupId>org.apache.maven</groupId>
            <artifactId>maven-plugin-api</artifactId>
            <version>3.10.3</version>
            <scope>provided</scope>
        </dependency>
        <dependency>
            <groupId>org.apache.maven.plugin-tools</groupId>
            <artifactId>maven-plugin-annotations</artifactId>
            <version>3.16.0</version>
            <scope>provided</scope>
        </dependency>
    </dependencies>

    <build>
        <plugins>
            <plugin>
                <artifactId>maven-plugin-plugin</artifactId>
                <version>3.16.0</version>
                <configuration>
                    <goalPrefix>gyre</goalPrefix>
                    <extractors><extractor>java-annotations</extractor></extractors>
                    <requiredJavaVersion>25</requiredJavaVersion>
                    <requiredMavenVersion>3.10</requiredMavenVersion>
                </configuration>
            </plugin>
        </plugins>
    </build>
</project>
