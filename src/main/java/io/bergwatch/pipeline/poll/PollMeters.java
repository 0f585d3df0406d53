package io.bergwatch.pipeline.poll;

import io.bergwatch.source.PollResult;
import io.bergwatch.source.catalog.RateLimiter;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The metrics of one catalog's polls. They are removed when the catalog is. */
final class PollMeters implements AutoCloseable {
  private final MeterRegistry registry;
  private final Tags catalog;
  private final List<Meter> registered = new ArrayList<>();
  private final Counter unchanged;
  private final Counter changed;
  private final Counter failed;
  private final Counter missing;
  private final Counter throttled;
  private volatile double overdueSeconds;

  PollMeters(MeterRegistry registry, String catalog, RateLimiter limiter) {
    this.registry = registry;
    this.catalog = Tags.of("catalog", catalog);
    unchanged = polls("unchanged");
    changed = polls("changed");
    failed = polls("failed");
    missing = polls("missing");
    throttled =
        counter(
            "bergwatch.catalog.throttled",
            "Polls that were put off because the catalog or its storage throttled",
            this.catalog);
    registered.add(
        FunctionCounter.builder("bergwatch.catalog.requests", limiter, RateLimiter::requests)
            .description("Requests that counted against the catalog's rate limit")
            .tags(this.catalog)
            .register(registry));
    registered.add(
        Gauge.builder("bergwatch.poll.overdue.seconds", () -> overdueSeconds)
            .description("How late this replica's latest poll of the catalog is")
            .tags(this.catalog)
            .register(registry));
  }

  void count(PollResult result) {
    Counter counter =
        switch (result.outcome()) {
          case READ -> result.observation() == null ? unchanged : changed;
          case MISSING -> missing;
          case FAILED -> failed;
          case THROTTLED -> throttled;
        };
    counter.increment();
  }

  void overdue(Duration by) {
    overdueSeconds = by.toMillis() / 1000.0;
  }

  private Counter polls(String outcome) {
    String description = "Polls of tables that this replica has made";
    return counter("bergwatch.polls", description, catalog.and("outcome", outcome));
  }

  private Counter counter(String name, String description, Tags tags) {
    Counter counter = Counter.builder(name).description(description).tags(tags).register(registry);
    registered.add(counter);
    return counter;
  }

  @Override
  public void close() {
    registered.forEach(registry::remove);
  }
}
