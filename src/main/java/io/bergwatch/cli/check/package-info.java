/**
 * One look at every table, with no Kafka: the same readers and rules as the service, and a report.
 */
package io.bergwatch.cli.check;
