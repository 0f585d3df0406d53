package io.bergwatch.signal;

import io.bergwatch.model.Key;
import io.bergwatch.support.yaml.YamlSection;
import io.bergwatch.support.yaml.YamlValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A signal's section in a rule of the configuration file.
 *
 * @param <R> the rule that its values add up to, which is stored as JSON
 */
public interface RuleSettings<R> {
  /** Its name is the section's too. */
  Key<R> key();

  /** In the order in which {@code explain} lists them. The first is {@code NAME.enabled}. */
  List<Setting<?>> all();

  /** Refuses keys that exclude each other, before their values are read. */
  default void checkKeys(YamlSection section) {}

  /** Checks the values of a rule that has this section, and adds those that they imply. */
  default void complete(SettingValues values, YamlValue rule) {}

  /** Removes or changes the earlier rules' values that a later rule's make obsolete. */
  default void override(SettingValues earlier, SettingValues later) {}

  /** Null when the signal is off and keeps no rule. */
  @Nullable R build(SettingValues values);

  /** Every value in force, defaults included, for {@code explain}. */
  SettingValues inForce(SettingValues values);
}
