/** A small lake on the local disk that keeps changing, and goes wrong in instructive ways. */
package io.bergwatch.cli.demo;
