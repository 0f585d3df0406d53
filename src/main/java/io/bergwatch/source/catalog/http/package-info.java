/** What the catalogs that speak JSON over HTTP share: transport, sign-in and vended credentials. */
package io.bergwatch.source.catalog.http;
