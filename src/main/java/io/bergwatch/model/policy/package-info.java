/** What is expected of one table, once every rule that matches it has been applied. */
package io.bergwatch.model.policy;
