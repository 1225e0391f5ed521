<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, so that importing it settles the versions of Meshkeep's artifacts and of nothing else. -->
  <groupId>dev.meshkeep</groupId>
  <artifactId>meshkeep-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <description>One version for all of Meshkeep's libraries.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.meshkeep</groupId>
        <artifactId>transport</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.meshkeep</groupId>
        <artifactId>schemas</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.meshkeep</groupId>
        <artifactId>embedded</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.meshkeep</groupId>
        <artifactId>cache-store</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.meshkeep</groupId>
        <artifactId>worker-agent</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.meshkeep</groupId>
        <artifactId>sidecar</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.meshkeep</groupId>
        <artifactId>checkpoint-streams</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.meshkeep</groupId>
        <artifactId>orchestrator</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.meshkeep</groupId>
        <artifactId>test-kit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.meshkeep</groupId>
        <artifactId>client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.meshkeep</groupId>
        <artifactId>history</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.meshkeep</groupId>
        <artifactId>server</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.meshkeep</groupId>
        <artifactId>ops</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.meshkeep</groupId>
        <artifactId>junit-extension</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <!-- Named only so that `mvn spotless:apply` resolves in every module. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
