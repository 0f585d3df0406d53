package io.bergwatch.web.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.model.incident.IncidentView;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.Warning;
import io.bergwatch.support.text.Digest;
import io.bergwatch.support.text.Text;
import io.bergwatch.web.AccessFilter;
import io.bergwatch.web.api.MonitorReport;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * What every page is set in.
 *
 * @param root the way up to the first page. Links are relative, so a proxy may add any prefix.
 */
public record PageContext(
    String root,
    Instant now,
    boolean signedIn,
    int openIncidents,
    List<Warning> blindSpots,
    List<Warning> problems) {

  private static final int MOST_NOTICES = 3;
  private static final String ASSET_VERSION =
      Digest.of(read("page.css") + read("page.js") + read("icon.svg"));

  /** A frame that tells nothing of the lake. */
  static PageContext bare(RoutingContext context, Instant now) {
    long depth = AccessFilter.depth(context);
    String root = depth <= 1 ? "./" : "../".repeat((int) depth - 1);
    return new PageContext(root, now, AccessFilter.isSignedIn(context), 0, List.of(), List.of());
  }

  static PageContext of(RoutingContext context, MonitorReport monitor) {
    PageContext bare = bare(context, monitor.now());
    return new PageContext(
        bare.root,
        bare.now,
        bare.signedIn,
        monitor.openIncidents(),
        few(monitor.blindSpots()),
        few(monitor.problems()));
  }

  /** Browsers keep an asset for long, so its address changes with its content. */
  public String asset(String name) {
    return root + "assets/" + name + "?v=" + ASSET_VERSION;
  }

  public String link(TableName table) {
    return root + "tables/" + Formats.segment(table.toString());
  }

  public boolean isAhead(Instant time) {
    return time.isAfter(now);
  }

  /** {@code 3 h 4 min ago}, or {@code in 20 s}. */
  public String relative(Instant time) {
    String span = Text.roughSpan(Duration.between(time, now).abs());
    return isAhead(time) ? "in " + span : span + " ago";
  }

  public List<ActionButton> offers(IncidentView incident) {
    return ActionButton.of(incident, now);
  }

  private static List<Warning> few(List<Warning> all) {
    if (all.size() <= MOST_NOTICES) {
      return all;
    }
    Warning rest =
        new Warning("more", "And " + (all.size() - MOST_NOTICES) + " more, listed under Monitor.");
    return Stream.concat(all.stream().limit(MOST_NOTICES), Stream.of(rest)).toList();
  }

  private static String read(String asset) {
    try (InputStream in =
        PageContext.class.getResourceAsStream("/META-INF/resources/assets/" + asset)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
