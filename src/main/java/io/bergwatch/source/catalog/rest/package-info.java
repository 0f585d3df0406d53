/** Catalogs that speak Iceberg's REST protocol. */
package io.bergwatch.source.catalog.rest;
