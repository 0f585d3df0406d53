package io.bergwatch.support.secret;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "token",
        "credential",
        "jdbc.password",
        "jdbc.sslpassword",
        "s3.secret-access-key",
        "s3.session-token",
        "header.Authorization",
        "header.X-Api-Key",
        "header.Cookie",
        "auth.oauth2.client_secret",
        "adls.account-key",
        "adls.auth.shared-key.account.key",
        "adls.sas-token",
        "adls.sas-token.account.dfs.core.windows.net"
      })
  void knowsWhichPropertiesAreCredentials(String key) {
    String secret = UUID.randomUUID().toString();
    Secrets.registerAmong(Map.of(key, secret));
    assertThat(Secrets.redact("was " + secret + ".")).isEqualTo("was [redacted].");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "uri",
        "jdbc.user",
        "s3.access-key-id",
        "token-refresh-enabled",
        "adls.sas-token-expires-at-ms.a"
      })
  void leavesOtherPropertiesReadable(String key) {
    String value = UUID.randomUUID().toString();
    Secrets.registerAmong(Map.of(key, value));
    assertThat(Secrets.redact(value)).isEqualTo(value);
  }

  @Test
  void masksPartsEncodingsAndOverlaps() {
    Secrets.registerAmong(
        Map.of("credential", "id:p@ss/w0rd+", "header.Authorization", "Bearer b3arer-part"));
    Secrets.register("left-overlap");
    Secrets.register("overlap-right");
    assertThat(Secrets.redact("p@ss/w0rd+ p%40ss%2Fw0rd%2B b3arer-part left-overlap-right"))
        .isEqualTo("[redacted] [redacted] [redacted] [redacted]");
  }

  @Test
  void masksUnknownSecretsByWhereTheyStand() {
    assertThat(
            Secrets.redact(
                "https://ann:n3ver-told@host/f?sv=1&sig=abc%3D&se=2 abfss://c@host:443/a"))
        .isEqualTo("https://ann:[redacted]@host/f?sv=1&sig=[redacted]&se=2 abfss://c@host:443/a");
  }

  @Test
  void rotatingCredentialsPushOutOnlyThoseNoLongerInUse() {
    Secrets.register("configured-for-good");
    Secrets.registerHeld(this, "issued-long-ago");
    Secrets.registerHeld(this, "held-token");
    for (int i = 0; i < 5_000; i++) {
      Secrets.registerIssued("issued-and-in-use");
      Secrets.registerIssued(UUID.randomUUID().toString());
    }
    assertThat(Secrets.redact("configured-for-good held-token issued-and-in-use issued-long-ago"))
        .isEqualTo("[redacted] [redacted] [redacted] issued-long-ago");
  }
}
