/** The read model as Prometheus text, built at each scrape so that nothing is kept per table. */
package io.bergwatch.web.metrics;
