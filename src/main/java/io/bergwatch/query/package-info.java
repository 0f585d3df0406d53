/** What each replica knows of the whole lake, and which part of it is its own to watch. */
package io.bergwatch.query;
