package io.bergwatch.app;

import io.bergwatch.kafka.BackgroundService;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jboss.logging.Logger;

/** Starts the services in the order in which they were added, and stops them in reverse. */
final class BackgroundServices {
  private static final Logger LOG = Logger.getLogger(BackgroundServices.class);

  private record Entry(String name, BackgroundService service) {}

  private final Deque<Entry> entries = new ArrayDeque<>();

  BackgroundServices add(String name, BackgroundService service) {
    entries.add(new Entry(name, service));
    return this;
  }

  void start() {
    entries.forEach(entry -> entry.service().start());
  }

  List<String> stalled() {
    return entries.stream().filter(entry -> !entry.service().live()).map(Entry::name).toList();
  }

  void stop() {
    entries.descendingIterator().forEachRemaining(entry -> stop(entry.service()));
  }

  private static void stop(BackgroundService service) {
    try {
      service.close();
    } catch (RuntimeException e) {
      LOG.warnf("%s did not stop cleanly: %s", service.getClass().getSimpleName(), e);
    }
  }
}
