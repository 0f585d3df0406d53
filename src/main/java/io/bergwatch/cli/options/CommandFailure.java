package io.bergwatch.cli.options;

/** A command cannot go on. The message is one line, with the cause and the remedy. */
public final class CommandFailure extends RuntimeException {
  private final int exitStatus;

  public CommandFailure(int exitStatus, String message) {
    super(message);
    this.exitStatus = exitStatus;
  }

  public int exitStatus() {
    return exitStatus;
  }
}
