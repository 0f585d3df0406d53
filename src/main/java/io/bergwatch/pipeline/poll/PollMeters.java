package io.bergwatch.pipeline.poll;

import static java.util.Objects.requireNonNull;

import io.bergwatch.source.PollResult;
import io.bergwatch.source.PollResult.Outcome;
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
import java.util.Map;

/** The metrics of one catalog's polls. They are removed when the catalog is. */
final class PollMeters implements AutoCloseable {
  private final MeterRegistry registry;
  private final Tags catalog;
  private final List<Meter> registered = new ArrayList<>();
  private final Map<Outcome, Counter> outcomes;
  private final Counter changed;
  private volatile double overdueSeconds;

  PollMeters(MeterRegistry registry, String catalog, RateLimiter limiter) {
    this.registry = registry;
    this.catalog = Tags.of("catalog", catalog);
    changed = polls("changed");
    String help = "Polls that were put off because the catalog or its storage throttled";
    outcomes =
        Map.of(
            Outcome.READ,
            polls("unchanged"),
            Outcome.FAILED,
            polls("failed"),
            Outcome.MISSING,
            polls("missing"),
            Outcome.THROTTLED,
            counter("bergwatch.catalog.throttled", help, this.catalog));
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
    Outcome outcome = result.isAbsent() ? Outcome.MISSING : result.outcome();
    boolean isChange = outcome == Outcome.READ && result.observation() != null;
    (isChange ? changed : requireNonNull(outcomes.get(outcome))).increment();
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
