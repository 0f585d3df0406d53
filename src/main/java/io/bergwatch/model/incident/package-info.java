/** Incidents, and the pure rules of their life cycle. */
package io.bergwatch.model.incident;
