package io.bergwatch.model.status;

/** A record on the status topic: small enough that every replica holds them all in memory. */
public sealed interface Status
    permits TableStatus,
        CatalogStatus,
        Snoozes,
        ExpectedChanges,
        EndedSessions,
        Deliveries,
        DatasetLineage,
        RecentRuns {}
