package io.bergwatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.pipeline.notify.Inbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestReceiverCommandTest {
  @TempDir Path folder;
  @AutoClose private final Inbox inbox = new Inbox();

  private Run trial(String name, String keys) throws IOException {
    String yaml = "receivers:\n  chat: {url: '%s', %s}".formatted(inbox.url(), keys);
    return Run.of(
        "test-receiver",
        name,
        "--config",
        Files.writeString(folder.resolve("bergwatch.yaml"), yaml));
  }

  @ParameterizedTest
  @CsvSource({
    "type: webhook, 1",
    "type: slack, 1",
    "type: teams, 1",
    "type: alertmanager, 2",
    "'type: pagerduty, routing-key: R0UT1NGK3Y', 2"
  })
  void sendsATrialAndEndsAnyAlertThatItOpened(String keys, int requests) throws IOException {
    Run run = trial("chat", keys + ", min-severity: critical");

    assertThat(run.exitStatus()).isZero();
    assertThat(run.out()).contains("took the trial message");
    assertThat(run.err()).contains("No rule sends to it yet");
    assertThat(inbox.accepted())
        .hasSize(requests)
        .first()
        .extracting(Inbox.Request::body)
        .asString()
        .contains("nothing is wrong");
  }

  @Test
  void givesTheReceiversReasonForAFailure() throws IOException {
    inbox.answer(403, "invalid_token", Map.of());

    assertThat(trial("chat", "type: slack"))
        .isEqualTo(
            new Run(
                3,
                "",
                "bergwatch: chat (slack) did not take the trial message: HTTP 403 (invalid_token): check its credentials\n"));
  }

  @Test
  void suggestsTheNameThatWasMeant() throws IOException {
    assertThat(trial("caht", "type: slack"))
        .isEqualTo(
            new Run(2, "", "bergwatch: No receiver is named 'caht': did you mean 'chat'?\n"));
  }
}
