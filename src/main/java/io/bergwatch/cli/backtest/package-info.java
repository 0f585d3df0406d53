/** Replays each table's history, to show which incidents the rules would have opened. */
package io.bergwatch.cli.backtest;
