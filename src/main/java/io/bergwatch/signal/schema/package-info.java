/** Schema drift: what differs between two schemas, by field id, and what that means for readers. */
package io.bergwatch.signal.schema;
