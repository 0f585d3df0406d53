/** The records that all packages share: tables, policies, events, incidents and statuses. */
package io.bergwatch.model;
