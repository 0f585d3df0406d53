package io.bergwatch.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.model.table.TableName;
import io.bergwatch.support.yaml.YamlValue;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * Where a rule says that contracts lie.
 *
 * @param pattern a path from the configuration file's folder, with {@code {table}} for a full name
 */
public record ContractPath(Path configuration, String pattern) {
  private static final Pattern UNSAFE_IN_FILE_NAME = Pattern.compile("[^\\w.-]+");

  public static ContractPath read(YamlValue value) {
    String pattern = value.publicText();
    return value.as(text -> new ContractPath(value.file(), Path.of(pattern).toString()));
  }

  /** A table's name cannot lead out of the folder, since a slash in it is percent-encoded. */
  Path of(TableName table) {
    String name =
        UNSAFE_IN_FILE_NAME
            .matcher(table.toString())
            .replaceAll(
                unsafe -> HexFormat.of().withPrefix("%").formatHex(unsafe.group().getBytes(UTF_8)));
    return configuration.resolveSibling(pattern.replace("{table}", name));
  }

  @Override
  public String toString() {
    return pattern;
  }
}
