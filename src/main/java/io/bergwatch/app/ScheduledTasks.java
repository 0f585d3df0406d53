package io.bergwatch.app;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.config.Configuration;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.pipeline.notify.Notifier;
import io.bergwatch.pipeline.poll.Pollers;
import io.bergwatch.query.ReadModel;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** What the service does by the clock. */
@Singleton
final class ScheduledTasks {
  private static final Logger LOG = Logger.getLogger(ScheduledTasks.class);

  private final ServiceSettings launch;
  private final ServiceLifeCycle pipeline;
  private final Pollers pollers;
  private final Notifier notifier;
  private final ReadModel model;
  private volatile @Nullable Configuration rulesCheckedUnder;
  private volatile int tablesAtLastCheck;

  ScheduledTasks(
      ServiceSettings launch,
      ServiceLifeCycle pipeline,
      Pollers pollers,
      Notifier notifier,
      ReadModel model) {
    this.launch = launch;
    this.pipeline = pipeline;
    this.pollers = pollers;
    this.notifier = notifier;
    this.model = model;
  }

  @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
  void poll() {
    if (pipeline.running()) {
      pollers.tick(launch.configuration().current());
    }
  }

  @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
  void followConfiguration() {
    launch.configuration().reload();
    Configuration configuration = launch.configuration().current();
    if (pipeline.running()) {
      notifier.configure(
          configuration.receivers(),
          requireNonNullElse(configuration.externalUrl(), launch.address()));
    }
  }

  /** Once for each configuration, and only when tables have stopped coming in. */
  @Scheduled(every = "10s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
  void warnOfIdleRules() {
    Configuration configuration = launch.configuration().current();
    int tables = model.tables().size();
    if (configuration != rulesCheckedUnder && tables > 0 && tables == tablesAtLastCheck) {
      rulesCheckedUnder = configuration;
      configuration
          .unmatchedRules(model.tables().stream().map(TableStatus::table).toList())
          .forEach(LOG::warn);
    }
    tablesAtLastCheck = tables;
  }
}
