<?xml version="1.0" encoding="UTF-8"?>
<!-- What package.sh compiles the IntelliJ plugin against, and what the editors' tests run with. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>
    <groupId>gyre</groupId>
    <artifactId>editor-libraries</artifactId>
    <version>0</version>
    <packaging>pom</packaging>
    <dependencies>
        <dependency>
            <groupId>org.eclipse.lsp4j</groupId>
            <artifactId>org.eclipse.lsp4j</artifactId>
            <version>1.0.0</version>
            <exclusions>
                <exclusion>
                    <groupId>com.google.code.gson</groupId>
                    <artifactId>gson</artifactId>
                </exclusion>
            </exclusions>
        </dependency>
        <!-- LSP4J asks for a range of versions. -->
        <dependency>
            <groupId>com.google.code.gson</groupId>
            <artifactId>gson</artifactId>
            <version>2.15.0</version>
        </dependency>
        <!-- The only jar on Maven Central that holds IntelliJ's core. -->
        <dependency>
            <groupId>org.jetbrains.kotlin</groupId>
            <artifactId>kotlin-compiler</artifactId>
            <version>2.5.0</version>
        </dependency>
        <!-- JetBrains' validator of plugin descriptors. -->
        <dependency>
            <groupId>org.jetbrains.intellij.plugins</groupId>
            <artifactId>structure-intellij</artifactId>
            <version>3.335</version>
        </dependency>
    </dependencies>
    <build>
        <defaultGoal>enforcer:enforce dependency:copy-dependencies</defaultGoal>
        <plugins>
            <plugin>
                <artifactId>maven-enforcer-plugin</artifactId>
                <version>3.8.0</version>
                <configuration>
                    <rules>
                        <requireMavenVersion>
                            <version>3.10</version>
                        </requireMavenVersion>
                    </rules>
                </configuration>
            </plugin>
            <plugin>
                <artifactId>maven-dependency-plugin</artifactId>
                <version>3.11.0</version>
            </plugin>
        </plugins>
    </build>
</project>
