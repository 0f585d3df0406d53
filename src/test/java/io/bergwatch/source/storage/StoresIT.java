package io.bergwatch.source.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoresIT {
  @Test
  void aLocalTableLoadsNoCloudOrDatabaseClient(@TempDir Path folder) {
    LocalTable.create(folder.resolve("orders")).append(1);

    Product.Result check =
        Product.in(folder).with("JAVA_OPTS", "-verbose:class").run("check", "orders");

    assertThat(check.exitStatus()).as(check.err()).isZero();
    assertThat(
            check
                .out()
                .lines()
                .filter(line -> line.contains(" source: "))
                .map(line -> line.replaceFirst("^(\\[.*?] *)+| source: .*", "")))
        .anyMatch(type -> type.startsWith(Stores.class.getName()))
        .noneMatch(
            type ->
                type.matches(
                    "(software\\.amazon|com\\.azure|org\\.(sqlite|postgresql)|org\\.apache\\.(hc|thrift|hadoop))\\..*"));
  }

  @ParameterizedTest
  @CsvSource({"sso, run aws sso login", "absent, no credentials for profile 'absent'"})
  void anAwsProfileThatGivesNoCredentialsIsExplainedInTheSdksWords(
      String profile, String explanation, @TempDir Path folder) throws IOException {
    Path profiles =
        Files.writeString(
            folder.resolve("aws-config"),
            """
            [profile sso]
            sso_session = work
            sso_account_id = 111122223333
            sso_role_name = Reader
            [sso-session work]
            sso_start_url = https://sso.invalid/start
            sso_region = eu-west-1
            """);

    Product.Result check =
        Product.in(folder)
            .with("HOME", folder.toString())
            .with("AWS_ACCESS_KEY_ID", "")
            .with("AWS_SECRET_ACCESS_KEY", "")
            .with("AWS_CONFIG_FILE", profiles.toString())
            .with("AWS_PROFILE", profile)
            .with("AWS_REGION", "eu-west-1")
            .with("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
            .with("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:1")
            .run("check", "s3://lake/orders");

    assertThat(check.exitStatus()).isEqualTo(3);
    assertThat(check.out() + check.err())
        .contains("Cannot get AWS credentials", explanation)
        .doesNotContain("ProfileFile(", "ContainerCredentialsProvider");
  }
}
