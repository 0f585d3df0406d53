package io.bergwatch.cli.options;

/** What the commands exit with. Of two that apply, the greater wins. */
public final class ExitStatus {
  public static final int OK = 0;
  public static final int RULE_BROKEN = 1;
  public static final int BAD_USAGE = 2;

  /** Something could not be read, or a verdict is unknown. */
  public static final int UNREADABLE = 3;

  private ExitStatus() {}
}
