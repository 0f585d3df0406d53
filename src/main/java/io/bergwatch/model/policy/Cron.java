package io.bergwatch.model.policy;

import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cron expression on a wall clock that never jumps. {@link Schedule} adds the time zone. */
final class Cron {
  private static final CronParser PARSER = parser();

  private static final Map<String, String> NICKNAMES =
      Map.of(
          "@HOURLY", "0 * * * *",
          "@DAILY", "0 0 * * *",
          "@WEEKLY", "0 0 * * 0",
          "@MONTHLY", "0 0 1 * *",
          "@YEARLY", "0 0 1 1 *");

  /** Any fixed day serves, as long as every replica takes the same one. */
  private static final LocalDateTime SAMPLE_START = LocalDateTime.of(2024, 1, 1, 0, 0);

  private static final int SAMPLE_SIZE = 200;

  /** Every read of a table asks for its next deadline, and a file holds few expressions. */
  private static final Map<String, Cron> PARSED = new ConcurrentHashMap<>();

  private final String text;
  private final List<ExecutionTime> alternatives;

  private Cron(String typed) {
    String spaced = typed.strip().replaceAll("[\\s\\h]+", " ").toUpperCase(Locale.ROOT);
    text = NICKNAMES.getOrDefault(spaced, spaced).replace('?', '*');
    try {
      alternatives =
          withoutListsOfDays(text)
              .map(one -> ExecutionTime.forCron(PARSER.parse(one).validate()))
              .toList();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'%s' is not a cron expression (%s): write minute, hour, day of month, month and day of week, as in \"0 7 * * MON-FRI\""
              .formatted(
                  typed,
                  String.valueOf(e.getMessage()).replace("Failed to parse cron expression. ", "")),
          e);
    }
    if (next(SAMPLE_START) == null) {
      throw new IllegalArgumentException(
          "'" + typed + "' never fires: no such day exists; L is the last day of a month");
    }
  }

  private static CronParser parser() {
    CronDefinitionBuilder cron = CronDefinitionBuilder.defineCron();
    cron.withMinutes().withValidRange(0, 59).withStrictRange().and();
    cron.withHours().withValidRange(0, 23).withStrictRange().and();
    var days = cron.withDayOfMonth().withValidRange(1, 31).supportsL().supportsW().supportsLW();
    days.withStrictRange().and();
    cron.withMonth().withValidRange(1, 12).withStrictRange().and();
    var weekdays = cron.withDayOfWeek().withValidRange(0, 7).withMondayDoWValue(1);
    return new CronParser(
        weekdays.withIntMapping(7, 0).supportsHash().supportsL().and().instance());
  }

  /** The library ignores an L in a list, so {@code 15,L} becomes two expressions. */
  private static Stream<String> withoutListsOfDays(String expression) {
    String[] fields = expression.split(" ", -1);
    if (fields.length != 5) {
      return Stream.of(expression);
    }
    return items(fields[2])
        .flatMap(
            day ->
                items(fields[4])
                    .map(
                        weekday ->
                            String.join(" ", fields[0], fields[1], day, fields[3], weekday)));
  }

  private static Stream<String> items(String field) {
    return field.matches("[\\d,-]*") ? Stream.of(field) : Stream.of(field.split(",", -1));
  }

  static Cron parse(String text) {
    return PARSED.computeIfAbsent(text, Cron::new);
  }

  String text() {
    return text;
  }

  /** All firings strictly after the given time, in order. */
  Stream<LocalDateTime> after(LocalDateTime time) {
    return Stream.iterate(next(time), Objects::nonNull, this::next);
  }

  Duration shortestGap() {
    List<LocalDateTime> sample = after(SAMPLE_START).limit(SAMPLE_SIZE).toList();
    return IntStream.range(1, sample.size())
        .mapToObj(index -> Duration.between(sample.get(index - 1), sample.get(index)))
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  private @Nullable LocalDateTime next(LocalDateTime time) {
    ZonedDateTime from = time.truncatedTo(ChronoUnit.MINUTES).atZone(ZoneOffset.UTC);
    return alternatives.stream()
        .flatMap(times -> times.nextExecution(from).stream())
        .map(ZonedDateTime::toLocalDateTime)
        .min(Comparator.naturalOrder())
        .orElse(null);
  }
}
