package io.bergwatch.web.metrics;

import io.bergwatch.config.MetricsSettings;
import io.bergwatch.pipeline.evidence.EvidenceStatus;
import io.bergwatch.pipeline.notify.ReceiverStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a scrape shows of this process itself.
 *
 * @param configurationValid whether the file on disk is the one in force
 * @param meters Micrometer's registry, as Prometheus text
 */
public record ProcessMetrics(
    MetricsSettings settings,
    boolean configurationValid,
    List<ReceiverStatus> receivers,
    @Nullable EvidenceStatus evidence,
    String meters) {}
