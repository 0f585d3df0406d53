/** A table's signals as other programs get them, from {@code check --json} and from the API. */
package io.bergwatch.query.view;
