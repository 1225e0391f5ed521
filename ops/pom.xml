<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.meshkeep</groupId>
    <artifactId>meshkeep</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>ops</artifactId>
  <description>The meshkeep command, the demo's game and the deployment files.</description>

  <dependencies>
    <dependency>
      <groupId>dev.meshkeep</groupId>
      <artifactId>server</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.meshkeep</groupId>
      <artifactId>worker-agent</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.meshkeep</groupId>
      <artifactId>sidecar</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>me.tongfei</groupId>
      <artifactId>progressbar</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <!-- The PostgreSQL driver's classes carry these annotations, and javac warns where it cannot find them. -->
    <dependency>
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!-- What the image holds: the distribution without the lab. -->
    <profile>
      <id>distribution</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <configuration>
              <finalName>image</finalName>
              <formats>
                <format>dir</format>
              </formats>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
