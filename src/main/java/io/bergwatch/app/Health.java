package io.bergwatch.app;

import io.bergwatch.query.ReadModel;
import io.bergwatch.query.RecentIncidents;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/**
 * Live means that the loops make progress, and ready that the read model has caught up. Neither
 * depends on Kafka or a catalog being there later on: a restart would not bring them back, and a
 * replica that cannot see must still be able to say so.
 */
@Singleton
final class Health {
  @Produces
  @Singleton
  @Liveness
  HealthCheck loops(ServiceLifeCycle pipeline, BackgroundServices parts) {
    return () -> {
      List<String> stalled = pipeline.running() ? parts.stalled() : List.of();
      return HealthCheckResponse.named("loops")
          .status(stalled.isEmpty())
          .withData("stalled", String.join(", ", stalled))
          .build();
    };
  }

  @Produces
  @Singleton
  @Readiness
  HealthCheck readModel(ServiceLifeCycle pipeline, ReadModel model, RecentIncidents recent) {
    return () ->
        HealthCheckResponse.named("read model")
            .status(pipeline.running() && model.caughtUp() && recent.caughtUp())
            .build();
  }
}
