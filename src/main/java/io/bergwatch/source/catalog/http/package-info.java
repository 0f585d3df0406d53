/** Shared by the HTTP catalogs: transport, authentication and vended credentials. */
package io.bergwatch.source.catalog.http;
