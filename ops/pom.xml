<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.meshkeep</groupId>
    <artifactId>meshkeep</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>ops</artifactId>
  <description>The meshkeep command, the embedded broker, the demo game, drills and benchmarks.</description>

  <dependencies>
    <dependency>
      <groupId>dev.meshkeep</groupId>
      <artifactId>worker-agent</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.meshkeep</groupId>
      <artifactId>checkpoint-streams</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.meshkeep</groupId>
      <artifactId>orchestrator</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.meshkeep</groupId>
      <artifactId>test-kit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.meshkeep</groupId>
      <artifactId>embedded</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
    </dependency>
    <dependency>
      <groupId>org.flywaydb</groupId>
      <artifactId>flyway-database-postgresql</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
  </dependencies>
</project>
