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
public abstract class RuleSettings<R> {
  private final Key<R> key;
  private final List<Setting<?>> all;

  /** The key names the section too. The first setting is {@code NAME.enabled}. */
  protected RuleSettings(Key<R> key, Setting<?>... all) {
    this.key = key;
    this.all = List.of(all);
  }

  public Key<R> key() {
    return key;
  }

  /** In the order in which {@code explain} lists them. */
  public List<Setting<?>> all() {
    return all;
  }

  /** Refuses keys that exclude each other, before their values are read. */
  public void checkKeys(YamlSection section) {}

  /** Checks the values of a rule that has this section, and adds those that they imply. */
  public void complete(SettingValues values, YamlValue rule) {}

  /** Removes or changes the earlier rules' values that a later rule's make obsolete. */
  public void override(SettingValues earlier, SettingValues later) {}

  /** Null when the signal is off and keeps no rule. */
  public abstract @Nullable R build(SettingValues values);

  /** Whether these values can make an incident critical, whatever the rule's severity. */
  public boolean escalates(SettingValues values) {
    return false;
  }

  /** Every value in force, defaults included, for {@code explain}. */
  public SettingValues inForce(SettingValues values) {
    boolean enabled = values.getOrDefault(all.get(0)).equals(true);
    return new SettingValues().copyOrDefault(values, enabled ? all : all.subList(0, 1));
  }
}
