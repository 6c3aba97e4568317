"""The engine on Kafka: the Faust app, its topics and its health."""
