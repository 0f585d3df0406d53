package io.bergwatch.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BoundedInternerTest {
  private final BoundedInterner interner = new BoundedInterner();

  @Test
  void returnsTheEarlierOfTwoEqualValues() {
    Instant first = Instant.ofEpochSecond(7);
    interner.intern(first);

    assertThat(interner.intern(Instant.ofEpochSecond(7))).isSameAs(first);
  }

  @Test
  void keepsValuesWithOneHashCodeApart() {
    assertThat("Aa").hasSameHashCodeAs("BB");

    assertThat(Stream.of("Aa", "BB", "Aa").map(interner::intern)).containsExactly("Aa", "BB", "Aa");
  }

  @Test
  void neverReturnsAnEqualValueOfAnotherClass() {
    interner.intern(List.of("a"));
    List<String> other = Collections.singletonList("a");

    assertThat(interner.intern(other)).isSameAs(other);
  }
}
