/** What the rules would have made of the past, and which rules that past suggests. */
package io.bergwatch.cli.backtest;
