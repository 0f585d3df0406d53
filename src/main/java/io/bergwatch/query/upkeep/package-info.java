/** Advice on a table's maintenance. It never opens an incident, and bergwatch runs none of it. */
package io.bergwatch.query.upkeep;
