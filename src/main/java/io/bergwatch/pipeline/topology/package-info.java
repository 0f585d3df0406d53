/** The Kafka Streams topology: stores the state for the engine, and publishes its results. */
package io.bergwatch.pipeline.topology;
