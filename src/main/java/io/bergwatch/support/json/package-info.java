/** The one JSON dialect of the topics, the API and the command line. */
package io.bergwatch.support.json;
