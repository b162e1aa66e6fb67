<?xml version="1.0" encoding="UTF-8"?>
<!-- Maven fetches libraries and runs the checks; `python -m dshm_e2e.android` drives it and the compilers. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.dshmobile</groupId>
  <artifactId>android</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <kotlin.version>2.4.21</kotlin.version>
    <platform.version>16-robolectric-13921718-2</platform.version>
    <junit.version>4.13.2</junit.version>
    <!-- The harness names a directory outside the checkout. -->
    <work>${project.basedir}/target</work>
  </properties>

  <repositories>
    <repository>
      <id>central</id>
      <url>https://repo.maven.apache.org/maven2</url>
      <snapshots><enabled>false</enabled></snapshots>
    </repository>
    <repository>
      <id>google</id>
      <url>https://maven.google.com</url>
      <snapshots><enabled>false</enabled></snapshots>
    </repository>
  </repositories>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.jetbrains.kotlin</groupId>
        <artifactId>kotlin-bom</artifactId>
        <version>${kotlin.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <directory>${work}</directory>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
