FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn -B -q -pl ops -am package -Dmaven.test.skip -Dmaven.javadoc.skip

FROM eclipse-temurin:17-jre
COPY --from=build /src/ops/target/image/image /opt/meshkeep
RUN useradd --uid 10001 meshkeep && install -d -o meshkeep -m 700 /var/lib/meshkeep
USER 10001
# RocksDB's memory is outside the heap, so the heap gets only half of the container's.
ENV PATH=/opt/meshkeep/bin:$PATH \
    JAVA_OPTS=-XX:MaxRAMPercentage=50 \
    MESHKEEP_DATA=/var/lib/meshkeep \
    MESHKEEP_HOST=0.0.0.0
VOLUME /var/lib/meshkeep
EXPOSE 7080
ENTRYPOINT ["meshkeep"]
CMD ["start"]
