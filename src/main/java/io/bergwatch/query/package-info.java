/** What each replica knows of all tables and incidents, read from the Kafka topics. */
package io.bergwatch.query;
