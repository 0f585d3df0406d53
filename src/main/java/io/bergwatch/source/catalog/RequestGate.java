package io.bergwatch.source.catalog;

/** Delays a request until the catalog's rate limit allows it. */
@FunctionalInterface
public interface RequestGate {
  /** Blocks until one more request may be sent. */
  void pass();
}
