# The service with Kafka and PostgreSQL, on one machine. Workers join as further services of this file, with
# bootstrap.servers=kafka:9092: Kafka has no login here, so it is reachable only on the file's own network.
#
#   MESHKEEP_TOKEN=... MESHKEEP_WORKER_TOKEN=... POSTGRES_PASSWORD=... docker compose up --build
name: meshkeep

services:
  meshkeep:
    build: ../..
    image: meshkeep:0.2.0
    restart: unless-stopped
    stop_grace_period: 60s
    depends_on:
      kafka: {condition: service_healthy}
      postgres: {condition: service_healthy}
    environment:
      MESHKEEP_BOOTSTRAP_SERVERS: kafka:9092
      MESHKEEP_ADVERTISED_URL: http://meshkeep:7080
      MESHKEEP_DATABASE: postgres://meshkeep:${POSTGRES_PASSWORD:?choose a password of letters and digits}@postgres/meshkeep
      MESHKEEP_TOKEN: ${MESHKEEP_TOKEN:?choose an admin token}
      MESHKEEP_WORKER_TOKEN: ${MESHKEEP_WORKER_TOKEN:-}
    ports:
      - 127.0.0.1:7080:7080
    volumes:
      - meshkeep:/var/lib/meshkeep
    healthcheck:
      test: [CMD, meshkeep, status]
      interval: 15s
      start_period: 30s

  kafka:
    # A lone broker of 4.3 or 4.4.0 can leave a transaction open for good when it restarts (KAFKA-20734).
    image: apache/kafka:4.2.2
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # One broker has no replica to lean on, so it fsyncs before it acknowledges.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "localhost:9092"]
      interval: 10s
      start_period: 30s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: meshkeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password of letters and digits}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=localhost, --username=meshkeep]
      interval: 5s

volumes:
  meshkeep:
  kafka:
  postgres:
