/** What comes out of the topology: the state of each table and catalog, and the feed of changes. */
package io.bergwatch.model.status;
