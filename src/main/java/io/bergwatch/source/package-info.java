/** Reads tables from catalogs and stores. It reports facts, and judges none. */
package io.bergwatch.source;
