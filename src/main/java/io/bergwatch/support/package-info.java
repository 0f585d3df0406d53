/** Plumbing that knows nothing of tables: JSON, YAML, text, secrets and back-off. */
package io.bergwatch.support;
