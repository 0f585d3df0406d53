/** Reads every table once, with the service's readers and rules but no Kafka, and reports. */
package io.bergwatch.cli.check;
