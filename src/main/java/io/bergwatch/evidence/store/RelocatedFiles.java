package io.bergwatch.evidence.store;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * Finds a table's files under its present folder. Iceberg stores absolute paths, and a data
 * directory can be moved, or restored elsewhere. A copy must not delete the files of its original
 * either.
 */
record RelocatedFiles(FileIO files, String root) implements FileIO {
  private static final Pattern IN_TABLE = Pattern.compile("/(metadata|data/[^/]+)/[^/]+$");

  private String here(String written) {
    Matcher below = IN_TABLE.matcher(written);
    return below.find() ? root + below.group() : written;
  }

  @Override
  public InputFile newInputFile(String location) {
    return files.newInputFile(here(location));
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return files.newInputFile(here(location), length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return files.newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    files.deleteFile(here(location));
  }
}
