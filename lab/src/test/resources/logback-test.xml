<configuration>
  <!-- A simulation provokes errors on purpose, and by the thousand. -->
  <root level="OFF"/>
</configuration>
