/** The Kafka Streams topology: a thin shell that keeps state for the rules and publishes it. */
package io.bergwatch.pipeline.topology;
