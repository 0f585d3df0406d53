package io.bergwatch.app;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.config.Configuration;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.pipeline.notify.Notifier;
import io.bergwatch.pipeline.poll.Pollers;
import io.bergwatch.query.ReadModel;
import io.bergwatch.support.DiskSpace;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

@Singleton
final class ScheduledTasks {
  private static final Logger LOG = Logger.getLogger(ScheduledTasks.class);

  private final ServiceSettings settings;
  private final ServiceLifeCycle lifeCycle;
  private final Pollers pollers;
  private final Notifier notifier;
  private final ReadModel model;
  private volatile @Nullable Configuration checkedConfiguration;
  private volatile int tablesAtLastCheck;

  ScheduledTasks(
      ServiceSettings settings,
      ServiceLifeCycle lifeCycle,
      Pollers pollers,
      Notifier notifier,
      ReadModel model) {
    this.settings = settings;
    this.lifeCycle = lifeCycle;
    this.pollers = pollers;
    this.notifier = notifier;
    this.model = model;
  }

  @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
  void poll() {
    if (lifeCycle.running()) {
      pollers.tick(settings.configuration().current());
    }
  }

  @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
  void reloadConfiguration() {
    settings.configuration().reload();
    Configuration configuration = settings.configuration().current();
    if (lifeCycle.running()) {
      notifier.configure(
          configuration.receivers(),
          requireNonNullElse(configuration.externalUrl(), settings.address()));
    }
  }

  @Scheduled(every = "10m", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
  void warnAboutDiskSpace() {
    DiskSpace.of(settings.dataDirectory()).nearlyFull().ifPresent(LOG::warn);
  }

  /** Once for each configuration, and only when the number of tables has stopped changing. */
  @Scheduled(every = "10s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
  void warnAboutUnmatchedRules() {
    Configuration configuration = settings.configuration().current();
    int tables = model.tables().size();
    if (!configuration.equals(checkedConfiguration) && tables > 0 && tables == tablesAtLastCheck) {
      checkedConfiguration = configuration;
      configuration
          .unmatchedRules(model.tables().stream().map(TableStatus::table).toList())
          .forEach(LOG::warn);
    }
    tablesAtLastCheck = tables;
  }
}
