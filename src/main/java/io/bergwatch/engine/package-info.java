/** The pure function that joins the rules: state and event in, state and outputs out. */
package io.bergwatch.engine;
