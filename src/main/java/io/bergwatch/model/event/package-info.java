/** What goes into the topology: facts from pollers, and commands from operators. */
package io.bergwatch.model.event;
