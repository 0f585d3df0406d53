package io.bergwatch.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.model.table.TableName;
import io.bergwatch.support.yaml.InputFiles;
import io.bergwatch.support.yaml.YamlValue;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The location of contract files, as a rule gives it.
 *
 * @param pattern a path from the configuration file's folder, with {@code {table}} for a full name
 */
public record ContractPath(Path configuration, String pattern) {
  private static final Pattern UNSAFE_IN_FILE_NAME = Pattern.compile("[^\\w.-]+");
  private static final HexFormat PERCENT = HexFormat.of().withPrefix("%");

  public static ContractPath read(YamlValue value) {
    String pattern = value.publicText();
    return value.as(text -> new ContractPath(value.file(), Path.of(pattern).toString()));
  }

  /** A table's name cannot escape the folder, because a slash in it is percent-encoded. */
  Path of(TableName table) {
    Matcher unsafe = UNSAFE_IN_FILE_NAME.matcher(table.toString());
    String name = unsafe.replaceAll(match -> PERCENT.formatHex(match.group().getBytes(UTF_8)));
    return InputFiles.resolve(configuration, pattern.replace("{table}", name));
  }

  @Override
  public String toString() {
    return pattern;
  }
}
