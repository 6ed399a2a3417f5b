<project><localRepository>${user.home}/.m2/repository</localRepository>
<parent><groupId>g</groupId><artifactId>a</artifactId><version>1</version></parent>
<artifactId>b</artifactId><modules><module>a</module></modules>
<properties><v>1</v><w>${v}</w><maven.compiler.release>25</maven.compiler.release></properties>
<dependencyManagement><dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId><version>${w}</version><scope>import</scope></dependency></dependencies></dependencyManagement>
<dependencies><dependency><groupId>g</groupId><artifactId>c</artifactId></dependency><dependency><groupId>g</groupId><artifactId>a</artifactId></dependency></dependencies>
</project>
