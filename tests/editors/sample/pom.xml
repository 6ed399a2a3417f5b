<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>
    <groupId>demo</groupId>
    <artifactId>demo</artifactId>
    <version>1</version>
    <properties>
        <maven.compiler.release>25</maven.compiler.release>
    </properties>
</project>
