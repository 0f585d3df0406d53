package io.bergwatch.source.catalog;

/** Holds a request back until the catalog's rate limit allows it. */
@FunctionalInterface
public interface RequestGate {
  /** Blocks until one more request may be sent. */
  void pass();
}
