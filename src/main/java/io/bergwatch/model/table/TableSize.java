package io.bergwatch.model.table;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How large a table and its metadata are. A total is null when the writer did not keep it. */
public record TableSize(
    long metadataBytes,
    int snapshots,
    @Nullable Instant oldestSnapshot,
    @Nullable Long records,
    @Nullable Long dataFiles,
    @Nullable Long deleteFiles,
    @Nullable Long fileBytes) {}
