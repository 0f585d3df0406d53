package io.bergwatch.app;

import static java.util.Objects.requireNonNull;

import io.bergwatch.kafka.ClusterException;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs Quarkus for a command that has already read its arguments. */
public final class Application implements QuarkusApplication {
  // Quarkus makes this class and the beans itself, and cannot pass them an argument.
  private static volatile @Nullable ServiceSettings settings;
  private static final AtomicReference<Throwable> FAILURE = new AtomicReference<>();

  private final ServiceLifeCycle lifeCycle;

  Application(ServiceLifeCycle lifeCycle) {
    this.lifeCycle = lifeCycle;
  }

  /** Returns when the service has stopped, and throws what kept it from starting. */
  public static void serve(ServiceSettings given) {
    settings = given;
    Quarkus.run(Application.class, (status, cause) -> fail(cause));
    Throwable failure = FAILURE.get();
    if (failure != null) {
      throw failure instanceof RuntimeException known ? known : new IllegalStateException(failure);
    }
  }

  static ServiceSettings settings() {
    return requireNonNull(settings, "The service is started by 'bergwatch serve'");
  }

  @Override
  public int run(String... arguments) throws InterruptedException {
    try {
      lifeCycle.start();
      Quarkus.waitForExit();
    } catch (ClusterException e) {
      fail(e);
    }
    return 0;
  }

  private static void fail(@Nullable Throwable cause) {
    if (cause != null) {
      FAILURE.set(cause);
    }
  }
}
