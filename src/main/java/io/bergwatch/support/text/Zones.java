package io.bergwatch.support.text;

import static java.util.stream.Collectors.toMap;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Time zones as people type them: {@code europe/london}, {@code UTC+5:30}. */
public final class Zones {
  private static final Pattern OFFSET =
      Pattern.compile("(UTC|GMT)? *([+-]) *(\\d\\d?)(?::(\\d\\d))?");

  private static final Map<String, String> NAMES =
      ZoneId.getAvailableZoneIds().stream()
          .collect(toMap(name -> name.toUpperCase(Locale.ROOT), name -> name));

  /** For advice only. Several of these have other meanings too. */
  private static final Map<String, String> REGIONS =
      Map.of(
          "E[SD]?T",
          "America/New_York",
          "C[SD]?T",
          "America/Chicago",
          "M[SD]?T",
          "America/Denver",
          "P[SD]?T",
          "America/Los_Angeles",
          "BST",
          "Europe/London",
          "CEST",
          "Europe/Berlin",
          "IST",
          "Asia/Kolkata",
          "JST",
          "Asia/Tokyo",
          "AE[SD]T",
          "Australia/Sydney");

  /** Throws {@link IllegalArgumentException}, with the remedy, when the text is no zone. */
  public static ZoneId parse(String typed) {
    String upper = typed.toUpperCase(Locale.ROOT);
    String name =
        OFFSET.matcher(upper).matches()
            ? withTwoDigitHours(upper)
            : NAMES.getOrDefault(upper, typed);
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "'" + typed + "' is not a time zone: " + advice(typed, upper), e);
    }
  }

  private static String withTwoDigitHours(String offset) {
    return offset.replace(" ", "").replaceFirst("(?<=[+-])(?=\\d(:|$))", "0");
  }

  private static String advice(String typed, String upper) {
    if (upper.matches("[A-Z]{1,3}T")) {
      String region =
          REGIONS.entrySet().stream()
              .filter(entry -> upper.matches(entry.getKey()))
              .map(Map.Entry::getValue)
              .findAny()
              .orElse("America/New_York");
      return "an abbreviation does not say when the clocks change, so name a region, such as "
          + region;
    }
    String city = "/" + upper.replace(' ', '_');
    return NAMES.keySet().stream()
        .filter(name -> name.endsWith(city))
        .sorted()
        .findFirst()
        .map(NAMES::get)
        .or(() -> Spelling.nearest(typed, NAMES.values()))
        .map(near -> "did you mean '" + near + "'?")
        .orElse("name a region, such as America/New_York, or an offset, such as UTC+05:30");
  }
}
