package io.bergwatch.model.status;

import org.jspecify.annotations.Nullable;

/**
 * What the topology keeps under one key.
 *
 * @param details only a table has them
 */
public record StoredState(Status status, @Nullable TableDetails details) {}
