package io.bergwatch.app;

import io.bergwatch.query.ReadModel;
import io.bergwatch.query.RecentIncidents;
import jakarta.inject.Singleton;
import java.util.List;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/**
 * Live means that the loops make progress, and ready that the read model has caught up. Neither
 * fails when Kafka or a catalog becomes unreachable later: a restart would not fix that, and the
 * replica must still be able to report it.
 */
@Singleton
final class Health {
  @Singleton
  @Liveness
  HealthCheck loops(ServiceLifeCycle lifeCycle, BackgroundServices services) {
    return () -> {
      List<String> stalled = lifeCycle.running() ? services.stalled() : List.of();
      return HealthCheckResponse.named("loops")
          .status(stalled.isEmpty())
          .withData("stalled", String.join(", ", stalled))
          .build();
    };
  }

  @Singleton
  @Readiness
  HealthCheck readModel(ServiceLifeCycle lifeCycle, ReadModel model, RecentIncidents recent) {
    return () ->
        HealthCheckResponse.named("read model")
            .status(lifeCycle.running() && model.caughtUp() && recent.caughtUp())
            .build();
  }
}
