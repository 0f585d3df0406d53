package io.bergwatch.pipeline.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.standardwebhooks.exceptions.WebhookVerificationException;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.engine.Timeline;
import io.bergwatch.model.incident.Transition;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookTest {
  private static final String SECRET = secret("the first key, which is in use");
  private static final String NEXT_SECRET = secret("the second key, for a rotation");

  @AutoClose private final Inbox inbox = new Inbox();

  private static String secret(String key) {
    return "whsec_" + Base64.getEncoder().encodeToString(key.getBytes(UTF_8));
  }

  private Reply send(String url, String keys, Instant now) {
    Receiver receiver =
        Receivers.create(
            TestConfiguration.receiver("{type: webhook, url: '" + url + "', " + keys + "}"),
            OutboxFixture.BASE);
    List<Transition> opening =
        OutboxFixture.stale("lake.größe.表", OutboxFixture.STALE).transitions();
    return receiver.send(receiver.compose(opening, List.of(), now).get(0), now).join();
  }

  private Reply send() {
    return send(inbox.url(), "", Instant.parse("2026-03-02T07:00:00Z"));
  }

  @Test
  void theStandardWebhooksLibraryVerifiesEachKeysSignatureAndNoOther() throws Exception {
    send(inbox.url(), "secret: [%s, %s]".formatted(SECRET, NEXT_SECRET), Instant.now());

    Inbox.Request request = inbox.accepted().get(0);
    verify(SECRET, request.body(), request);
    verify(NEXT_SECRET, request.body(), request);
    assertThatThrownBy(() -> verify(secret("another key"), request.body(), request))
        .isInstanceOf(WebhookVerificationException.class);
    assertThatThrownBy(() -> verify(SECRET, request.body().replace("warning", "info"), request))
        .isInstanceOf(WebhookVerificationException.class);
  }

  private static void verify(String secret, String body, Inbox.Request request) throws Exception {
    new com.standardwebhooks.Webhook(secret)
        .verify(body, HttpHeaders.of(request.headers(), (name, value) -> true));
  }

  @Test
  void signsTheExampleOfTheStandardWebhooksProject() {
    String keys = "secret: whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
    Receivers.create(
            TestConfiguration.receiver("{type: webhook, url: '" + inbox.url() + "', " + keys + "}"),
            "")
        .send(
            new Message("msg_p5jXN8AQM9LWM0D4loKWxJek", "{\"test\": 2432232314}", Set.of()),
            Instant.ofEpochSecond(1614265330))
        .join();

    assertThat(inbox.accepted().get(0).header("webhook-signature"))
        .isEqualTo("v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
  }

  @Test
  void aRetryKeepsItsIdAndGetsANewTimestamp() {
    send(inbox.url(), "", Instant.ofEpochSecond(1000));
    send(inbox.url(), "", Instant.ofEpochSecond(1060));

    String id = inbox.accepted().get(0).json().get("id").asText();
    assertThat(inbox.accepted())
        .map(each -> each.header("webhook-id") + " " + each.header("webhook-timestamp"))
        .containsExactly(id + " 1000", id + " 1060");
    assertThat(inbox.accepted().get(0).header("content-type"))
        .startsWith("application/cloudevents+json");
  }

  @Test
  void sendsItsHeadersAndTheCredentialsInItsAddress() {
    send(inbox.url().replace("//", "//ann:p%40ssword@"), "headers: {X-Scope: lake}", Instant.now());

    assertThat(inbox.accepted().get(0).header("x-scope")).isEqualTo("lake");
    assertThat(inbox.accepted().get(0).header("authorization"))
        .isEqualTo("Basic " + Base64.getEncoder().encodeToString("ann:p@ssword".getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource({
    "200, Accepted", "202, Accepted", "204, Accepted", "400, Refused", "413, Refused",
        "422, Refused", "410, Gone",
    "401, Failed", "403, Failed", "404, Failed", "408, Failed", "429, Failed", "500, Failed",
        "503, Failed"
  })
  void givesUpOnAMessageOnlyWhenTheMessageIsAtFault(int status, String reply) {
    inbox.answer(status);

    assertThat(send().getClass().getSimpleName()).isEqualTo(reply);
  }

  @Test
  void followsNoRedirect() {
    inbox.answer(307, "", Map.of("Location", inbox.url() + "/moved"));

    assertThat(((Reply.Failed) send()).reason()).contains("redirects are not followed");
    assertThat(inbox.attempts()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"7, PT7S", "'Mon, 02 Mar 2026 07:02:00 GMT', PT2M", "999999, PT1H", "soon, PT0S"})
  void readsRetryAfter(String header, Duration wait) {
    inbox.answer(429, "", Map.of("Retry-After", header));

    assertThat(((Reply.Failed) send()).retryAfter()).isEqualTo(wait);
  }

  @Test
  void namesTheCauseOfAFailureButNeverTheAddress() {
    String url = inbox.url() + "/T0KENinTHEpath?sig=S1GNATUREvalue";

    inbox.answer(404, "Cannot POST /hook/T0KENinTHEpath?sig=S1GNATUREvalue\r\n", Map.of());
    assertThat(reason(url, ""))
        .isEqualTo("HTTP 404 (Cannot POST /hook/[redacted]?sig=[redacted]): check its url");
    inbox.hang();
    assertThat(reason(url, "timeout: 50ms")).isEqualTo("no answer within 50 ms");
    inbox.close();
    assertThat(reason(url, "")).isEqualTo("no connection: check its url, and that it is running");
  }

  private String reason(String url, String keys) {
    return ((Reply.Rejection) send(url, keys, Instant.now())).reason();
  }

  @Test
  void anEventWithTheLongestNotesStaysWithin64KiB() {
    Timeline table = OutboxFixture.stale("lake.a", OutboxFixture.STALE);
    IntStream.range(0, 25).forEach(n -> table.acknowledge("表".repeat(4000)));

    assertThat(new OutboxFixture("type: webhook").publish(table).pass(2).messages())
        .hasSize(26)
        .allSatisfy(
            event -> {
              assertThat(event.toString().getBytes(UTF_8).length).isLessThanOrEqualTo(64 << 10);
              assertThat(event.at("/data/url").asText()).endsWith(table.open().get(0).id());
            });
  }
}
