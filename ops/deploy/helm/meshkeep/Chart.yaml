apiVersion: v2
name: meshkeep
description: The state service for sharded game worlds, on a Kafka cluster that you already have.
type: application
version: 0.2.0
appVersion: 0.2.0
