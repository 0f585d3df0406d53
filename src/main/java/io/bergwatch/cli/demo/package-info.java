/** A small lake on the local disk that keeps changing, and shows typical failures. */
package io.bergwatch.cli.demo;
