package io.bergwatch.cli.doctor;

/** How well something works, from best to worst. */
public enum Support {
  /** No table that was read needs it. */
  NOT_NEEDED,
  SUPPORTED,
  WARNING,
  UNSUPPORTED
}
