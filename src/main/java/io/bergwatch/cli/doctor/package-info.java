/** Tries each catalog, store and Kafka, and says what works and what to fix. */
package io.bergwatch.cli.doctor;
