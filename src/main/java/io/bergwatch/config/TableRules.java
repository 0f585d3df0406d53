package io.bergwatch.config;

import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.model.table.Warning;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the configuration comes to for one table, with its properties and its contract.
 *
 * @param objective the share of time that it is to be fresh
 * @param contract the file, which need not exist
 * @param warnings about properties, or a contract, that could not be used
 */
public record TableRules(
    Policy policy,
    @Nullable Double objective,
    List<TablePattern> dependsOn,
    @Nullable Path contract,
    List<Warning> warnings) {}
