image:
  # Build it from the Dockerfile at the root of the repository, and push it where your cluster can pull it.
  repository: meshkeep
  # The chart's appVersion, if empty.
  tag: ""
imagePullSecrets: []

# Any key of docs/settings.md. Secrets go in the Secret below.
settings:
  bootstrap-servers: kafka:9092

# The contents of the world file, such as {containers: [...]}.
world: {}

# A Secret whose keys become environment variables. It must have MESHKEEP_TOKEN, and may have MESHKEEP_WORKER_TOKEN,
# MESHKEEP_SEND_TOKEN, MESHKEEP_READ_TOKEN, MESHKEEP_DATABASE, MESHKEEP_KAFKA_SASL_JAAS_CONFIG, MESHKEEP_WORKER_JAAS_CONFIG and any other setting.
secretName: meshkeep

# A Secret of files, such as Kafka's trust store or the keystore for HTTPS. It is mounted at /etc/meshkeep/files.
filesSecretName: ""

# One StatefulSet for each entry. Empty roles mean all of them. To scale the roles apart, set `all: null` and add,
# for instance, `store: {roles: streams, replicas: 3}` and `control: {roles: "orchestrator,postgres", replicas: 2}`.
groups:
  all:
    roles: ""
    replicas: 2

resources:
  requests: {cpu: "2", memory: 4Gi}
  limits: {memory: 4Gi}

# RocksDB. It can be rebuilt from Kafka, but a restart is much quicker with it.
storage:
  size: 20Gi
  className: ""

nodeSelector: {}
tolerations: []
podAnnotations: {}
