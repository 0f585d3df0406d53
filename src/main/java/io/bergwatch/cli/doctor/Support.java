package io.bergwatch.cli.doctor;

/** How well something works, from best to worst. */
public enum Support {
  /** Nothing that was looked at has a use for it. */
  NOT_NEEDED,
  SUPPORTED,
  WARNING,
  UNSUPPORTED
}
