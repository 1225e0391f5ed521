<configuration>
  <!-- The modules that lend their fixtures have a file of this name too, which Logback would report on standard output. -->
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>
  <!-- The tests provoke warnings on purpose. -->
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger{0}: %message%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.meshkeep.server.store.RefusalLog" level="WARN" additivity="false"/>
  <root level="ERROR">
    <appender-ref ref="console"/>
  </root>
</configuration>
