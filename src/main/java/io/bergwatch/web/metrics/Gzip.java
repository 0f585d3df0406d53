package io.bergwatch.web.metrics;

import java.io.IOException;
import java.io.OutputStream;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** The compression that scrapers ask for. */
public final class Gzip {
  private static final Pattern WANTED =
      Pattern.compile("(?i)\\s*gzip\\s*(;\\s*q=(1|0\\.0*[1-9])[\\d.]*\\s*)?");

  /** Reads an {@code Accept-Encoding} header. */
  public static boolean acceptedBy(@Nullable String header) {
    return header != null && Stream.of(header.split(",")).anyMatch(WANTED.asMatchPredicate());
  }

  /** Uses the fastest level, because compression is most of the cost of a scrape. */
  public static OutputStream around(OutputStream out) throws IOException {
    return new GZIPOutputStream(out, 64 << 10) {
      {
        def.setLevel(Deflater.BEST_SPEED);
      }
    };
  }
}
