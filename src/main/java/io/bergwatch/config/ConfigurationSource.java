package io.bergwatch.config;

import io.bergwatch.support.yaml.ConfigurationException;
import io.bergwatch.support.yaml.InputFiles;
import io.bergwatch.support.yaml.YamlFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The current configuration, reloaded from its file. A bad file never replaces a good one. */
public final class ConfigurationSource {
  /** An editor may write in pieces, and half a file can be valid YAML that removes a catalog. */
  private static final Duration SETTLE_TIME = Duration.ofMillis(200);

  private final @Nullable Path file;
  private final Flags flags;
  private final TypeValidators validators;
  private final Map<String, String> environment;

  private InputFiles inputs;
  private volatile Configuration current;
  private volatile @Nullable String problem;

  ConfigurationSource(
      @Nullable Path file,
      Flags flags,
      TypeValidators validators,
      Map<String, String> environment) {
    this.file = file;
    this.flags = flags;
    this.validators = validators;
    this.environment = environment;
    this.inputs = new InputFiles(environment);
    this.current =
        reader().read(file == null ? null : YamlFile.read(file, inputs).orElse(null), inputs);
  }

  /** Throws {@link ConfigurationException} when the file or a flag is refused. */
  public static ConfigurationSource open(
      @Nullable Path file, Flags flags, TypeValidators validators) {
    return new ConfigurationSource(file, flags, validators, System.getenv());
  }

  public Configuration current() {
    return current;
  }

  /** Why the file on disk is not the one in use; null when it is. */
  public @Nullable String problem() {
    return problem;
  }

  /** Reads the file and its secrets again. Returns whether {@link #current} was replaced. */
  public synchronized boolean reload() {
    if (file == null || !inputs.changed()) {
      return false;
    }
    inputs = new InputFiles(environment);
    try {
      Configuration next =
          reader().read(YamlFile.read(file, inputs).orElseThrow(this::emptyFileError), inputs);
      if (!filesAreStable()) {
        return false;
      }
      current = next;
      problem = null;
      log().infof("Reloaded %s", file);
      return true;
    } catch (RuntimeException | StackOverflowError e) {
      if (filesAreStable()) {
        problem =
            e instanceof ConfigurationException
                ? e.getMessage()
                : file
                    + " could not be read ("
                    + e.getClass().getSimpleName()
                    + "): please report this as a bug";
        log().errorf("The last good configuration stays in force: %s", problem);
      }
      return false;
    }
  }

  private boolean filesAreStable() {
    LockSupport.parkNanos(SETTLE_TIME.toNanos());
    return !inputs.changed();
  }

  private ConfigurationException emptyFileError() {
    return new ConfigurationException(
        file + ":1: the file is now empty: write {} if that is meant");
  }

  private ConfigurationReader reader() {
    return new ConfigurationReader(flags, validators, warning -> log().warn(warning));
  }

  /** Looked up lazily, so that a quiet command does not wait for logging to start. */
  private static Logger log() {
    return Logger.getLogger(ConfigurationSource.class);
  }
}
