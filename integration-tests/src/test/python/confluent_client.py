"""Writes and reads a mesh's topics with Confluent's own client. ConfluentClientTest runs it.

Usage: confluent_client.py CLIENT_PROPERTIES (write KEY NAME | read)
"""
import json
import sys

from confluent_kafka import Consumer, KafkaError, Producer, TopicPartition
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

with open(sys.argv[1], encoding="utf-8") as file:
    settings = dict(line.rstrip("\n").split("=", 1) for line in file if not line.startswith("#"))
mesh = settings["meshkeep.name"]
registry = SchemaRegistryClient({"url": settings["schema-registry.url"]})
kafka = {key: settings[key] for key in ("bootstrap.servers", "security.protocol", "sasl.mechanism") if key in settings}
if "sasl.jaas.config" in settings:
    kafka["sasl.username"], kafka["sasl.password"] = settings["sasl.jaas.config"].split('"')[1::2]


def write(key, name):
    topic = f"{mesh}-checkpoints"
    encode = AvroSerializer(registry, registry.get_latest_version(f"{topic}-value").schema.schema_str)
    entity = {"name": name, "location": {"container": "c0"}, "motion": {"x": 1.5}, "state": b""}
    request = {"sender": 42, "sequence": 1, "body": ("dev.meshkeep.schemas.event.Edit", {"entity": entity})}
    producer = Producer({**kafka, "partitioner": "murmur2_random"})
    producer.produce(topic, key=key, value=encode(request, SerializationContext(topic, MessageField.VALUE)))
    producer.produce(topic, key=key, value=b"no event")
    sys.exit(producer.flush(60))


def decoded(topic):
    decode = AvroDeserializer(registry)
    consumer = Consumer({**kafka, "group.id": f"{mesh}-confluent", "enable.partition.eof": True, "enable.auto.commit": False,
                         "auto.offset.reset": "earliest"})
    unread = set(consumer.list_topics(topic, 60).topics[topic].partitions)
    consumer.assign([TopicPartition(topic, partition) for partition in unread])
    while unread:
        message = consumer.poll(60)
        if message.error() and message.error().code() == KafkaError._PARTITION_EOF:
            unread.discard(message.partition())
        elif message.value() not in (None, b"no event"):
            yield decode(message.value(), SerializationContext(topic, MessageField.VALUE))
    consumer.close()


if sys.argv[2] == "write":
    write(*sys.argv[3:])
else:
    topics = [subject.removesuffix("-value") for subject in registry.get_subjects() if subject.startswith(mesh)]
    print(json.dumps({topic: list(decoded(topic)) for topic in topics}, default=bytes.hex))
