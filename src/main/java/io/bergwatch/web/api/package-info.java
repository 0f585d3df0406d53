/** The JSON API. Its records are a public interface, and the only data that the pages use. */
package io.bergwatch.web.api;
