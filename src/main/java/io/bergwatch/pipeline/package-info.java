/** The pollers, the topology and the delivery to receivers. They meet only through Kafka. */
package io.bergwatch.pipeline;
