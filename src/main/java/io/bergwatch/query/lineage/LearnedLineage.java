package io.bergwatch.query.lineage;

import static java.util.stream.Collectors.toSet;

import com.github.benmanes.caffeine.cache.Interner;
import io.bergwatch.model.event.Keys;
import io.bergwatch.model.lineage.Dataset;
import io.bergwatch.model.status.DatasetLineage;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What OpenLineage events have reported, as the status topic has it. */
public final class LearnedLineage {
  private final Map<String, DatasetLineage> byKey = new ConcurrentHashMap<>();

  /** Many datasets read the same ones. */
  private final Interner<Dataset> datasets = Interner.newWeakInterner();

  private final AtomicLong version = new AtomicLong();

  public void put(String key, DatasetLineage latest) {
    List<DatasetLineage.Input> inputs =
        latest.inputs().stream()
            .map(
                input ->
                    new DatasetLineage.Input(
                        datasets.intern(input.dataset()),
                        input.seenAt(),
                        List.copyOf(input.columns())))
            .toList();
    DatasetLineage before =
        byKey.put(
            key,
            new DatasetLineage(
                datasets.intern(latest.dataset()),
                latest.seenAt(),
                inputs,
                latest.lastFailure(),
                latest.lastSuccess()));
    if (before == null || !edgesOf(before).equals(edgesOf(latest))) {
      version.incrementAndGet();
    }
  }

  /**
   * With the day on which each was seen, since an edge that has lapsed comes back with a later one.
   */
  private static Set<List<Object>> edgesOf(DatasetLineage lineage) {
    return lineage.inputs().stream()
        .map(
            input ->
                List.<Object>of(
                    lineage.dataset(),
                    input.dataset(),
                    input.seenAt().truncatedTo(ChronoUnit.DAYS)))
        .collect(toSet());
  }

  public void remove(String key) {
    if (byKey.remove(key) != null) {
      version.incrementAndGet();
    }
  }

  public Optional<DatasetLineage> of(Dataset dataset) {
    return Optional.ofNullable(byKey.get(Keys.ofDataset(dataset)));
  }

  public Collection<DatasetLineage> all() {
    return Collections.unmodifiableCollection(byKey.values());
  }

  /** Changes when the edges may have. */
  long version() {
    return version.get();
  }
}
