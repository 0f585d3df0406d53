package io.bergwatch.web.metrics;

/** A metric's name, TYPE and HELP. */
record Family(String name, String type, String help) {
  private static final String PREFIX = "bergwatch_";

  static Family gauge(String name, String help) {
    return new Family(PREFIX + name, "gauge", help);
  }

  static Family counter(String name, String help) {
    return new Family(PREFIX + name + "_total", "counter", help);
  }

  String header() {
    return "# HELP " + name + " " + help + "\n# TYPE " + name + " " + type + "\n";
  }
}
