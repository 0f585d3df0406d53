package io.bergwatch.app;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;

/** The parts of the service that have threads of their own. */
final class BackgroundServices {
  private static final Logger LOG = Logger.getLogger(BackgroundServices.class);

  private final List<Runnable> starts = new ArrayList<>();
  private final Deque<AutoCloseable> stops = new ArrayDeque<>();
  private final Map<String, BooleanSupplier> pulses = new LinkedHashMap<>();

  BackgroundServices add(AutoCloseable part) {
    stops.push(part);
    return this;
  }

  BackgroundServices add(String name, AutoCloseable part, Runnable start, BooleanSupplier live) {
    starts.add(start);
    pulses.put(name, live);
    return add(part);
  }

  void start() {
    starts.forEach(Runnable::run);
  }

  /** The names of those that make no progress. */
  List<String> stalled() {
    return pulses.entrySet().stream()
        .filter(pulse -> !pulse.getValue().getAsBoolean())
        .map(Map.Entry::getKey)
        .toList();
  }

  void stop() {
    for (AutoCloseable part : stops) {
      try {
        part.close();
      } catch (Exception e) {
        LOG.warnf("%s did not stop cleanly: %s", part.getClass().getSimpleName(), e);
      }
    }
  }
}
