/** HTTP access control and errors. The API, pages and metrics are in subpackages. */
package io.bergwatch.web;
