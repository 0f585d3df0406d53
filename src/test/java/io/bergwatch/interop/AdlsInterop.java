package io.bergwatch.interop;

import static io.bergwatch.source.catalog.TestCatalogs.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import com.azure.storage.common.StorageSharedKeyCredential;
import io.bergwatch.Product;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.storage.Stores;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against Azurite, Microsoft's emulator, which holds a UniForm table that Spark wrote. */
class AdlsInterop {
  private static final String HOST = "account.dfs.example.invalid";
  private static final String LAKE = "abfss://lake@" + HOST + "/warehouse";
  private static final Path TABLE = Path.of("src/test/resources/tables/uniform/behind-3");

  private static String key(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  @Test
  void readsWithAKeyAndWithASignatureThatOnlyReadsAndLists(@TempDir Path folder)
      throws IOException {
    try (Servers servers = new Servers(folder);
        Product product = Product.in(folder)) {
      String endpoint = servers.azurite("account", key("right"));
      BlobContainerClient container = upload(endpoint);
      String signature =
          container.generateSas(
              new BlobServiceSasSignatureValues(
                  OffsetDateTime.now(ZoneOffset.UTC).plusHours(1),
                  BlobContainerSasPermission.parse("rl")));
      Files.writeString(
          folder.resolve("bergwatch.yaml"),
          """
          catalogs:
            keyed: {type: directory, warehouse: "%s", adls.connection-string.account: "%s",
                    adls.auth.shared-key.account.name: account, adls.auth.shared-key.account.key: "%s"}
            signed: {type: directory, warehouse: "%1$s", adls.connection-string.account: "%2$s", adls.sas-token: "%s"}
          """
              .formatted(LAKE, endpoint, key("right"), signature));

      Product.Result check = product.run("check", "--json");

      assertThat(Json.MAPPER.readTree(check.out()).path("tables"))
          .as(check.out() + check.err())
          .extracting(
              table -> table.path("table").asText(),
              table -> table.at("/uniform/lagVersions").asInt())
          .containsExactly(
              tuple("keyed.sales & more.events", 3), tuple("signed.sales & more.events", 3));
      try (Stores right = stores(endpoint, "right");
          Stores wrong = stores(endpoint, "wrong")) {
        assertThat(right.stat(LAKE + "/absent")).isEmpty();
        assertFails(() -> right.open(LAKE + "/absent"), Reason.NOT_FOUND, "does not exist");
        assertThatThrownBy(() -> wrong.list(LAKE))
            .isInstanceOf(ReadException.class)
            .hasMessageContaining("HTTP 403");
      }
    }
  }

  private static Stores stores(String endpoint, String key) {
    return new Stores(
        Map.of("adls.connection-string." + HOST, endpoint, "adls.account-key", key(key)),
        Product.PATIENCE);
  }

  private static BlobContainerClient upload(String endpoint) throws IOException {
    BlobContainerClient container =
        new BlobContainerClientBuilder()
            .endpoint(endpoint + "/lake")
            .credential(new StorageSharedKeyCredential("account", key("right")))
            .buildClient();
    container.create();
    try (Stream<Path> files = Files.walk(TABLE)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        container
            .getBlobClient("warehouse/sales & more/events/" + TABLE.relativize(file))
            .upload(BinaryData.fromBytes(Files.readAllBytes(file)));
      }
    }
    return container;
  }
}
