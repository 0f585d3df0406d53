package io.bergwatch.signal.schema;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.SchemaChange.Kind;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.support.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares two schemas by field id, at every depth. */
public final class SchemaDiff {
  /** Longer names are cut, so that no change can outgrow a record or a message. */
  private static final int MAX_TEXT_LENGTH = 1_000;

  private final Fields before;
  private final Fields after;
  private final Breakage breakage;
  private final List<SchemaChange> changes = new ArrayList<>();

  private SchemaDiff(TableSchema before, TableSchema after, DriftRule rule) {
    this.before = new Fields(before);
    this.after = new Fields(after);
    this.breakage = new Breakage(rule);
  }

  /** The changes that lead from one schema to the other, judged by the rule. */
  public static List<SchemaChange> between(TableSchema before, TableSchema after, DriftRule rule) {
    SchemaDiff diff = new SchemaDiff(before, after, rule);
    diff.compareOrder(null);
    after.columns().forEach(diff::visitPresent);
    before.columns().forEach(diff::visitPast);
    return List.copyOf(diff.changes);
  }

  private void visitPresent(Column now) {
    Column was = before.byId(now.id());
    if (was != null) {
      compare(was, now);
      return;
    }
    if (survives(now.parentId())) {
      Column sameName = before.byName(now.parentId(), now.name());
      if (sameName != null && after.byId(sameName.id()) == null) {
        add(Kind.RECREATED, now, Integer.toString(sameName.id()), Integer.toString(now.id()));
      } else {
        add(Kind.ADDED, now, null, now.type());
      }
    }
    if (now.identifier()) {
      add(Kind.IDENTIFIER_CHANGED, now, "false", "true");
    }
  }

  private void visitPast(Column was) {
    if (after.byId(was.id()) != null) {
      return;
    }
    Column sameName = after.byName(was.parentId(), was.name());
    boolean recreated = sameName != null && before.byId(sameName.id()) == null;
    if (survives(was.parentId()) && !recreated) {
      add(Kind.DROPPED, was, was.type(), null);
    }
    if (was.identifier()) {
      add(Kind.IDENTIFIER_CHANGED, was, "true", "false");
    }
  }

  private void compare(Column was, Column now) {
    if (!Objects.equals(was.parentId(), now.parentId())) {
      add(Kind.RENAMED, now, before.path(was.id()), after.path(now.id()));
    } else if (!was.name().equals(now.name())) {
      add(Kind.RENAMED, now, was.name(), now.name());
    }
    if (!was.type().equals(now.type())) {
      Kind kind = Promotions.widens(was.type(), now.type()) ? Kind.TYPE_WIDENED : Kind.TYPE_CHANGED;
      add(kind, now, was.type(), now.type());
    }
    if (was.required() != now.required()) {
      add(now.required() ? Kind.MADE_REQUIRED : Kind.MADE_OPTIONAL, now, null, null);
    }
    if (was.identifier() != now.identifier()) {
      add(
          Kind.IDENTIFIER_CHANGED,
          now,
          Boolean.toString(was.identifier()),
          Boolean.toString(now.identifier()));
    }
    if (!Objects.equals(was.doc(), now.doc())) {
      add(Kind.DOC_CHANGED, now, was.doc(), now.doc());
    }
    if (!Objects.equals(was.writeDefault(), now.writeDefault())) {
      add(Kind.DEFAULT_CHANGED, now, was.writeDefault(), now.writeDefault());
    } else if (!Objects.equals(was.initialDefault(), now.initialDefault())) {
      add(Kind.DEFAULT_CHANGED, now, was.initialDefault(), now.initialDefault());
    }
    compareOrder(now);
  }

  private void compareOrder(@Nullable Column parent) {
    Integer id = parent == null ? null : parent.id();
    if (before.childrenKeptIn(after, id).equals(after.childrenKeptIn(before, id))) {
      return;
    }
    if (parent == null) {
      changes.add(
          new SchemaChange(
              Kind.REORDERED,
              null,
              "",
              null,
              null,
              breakage.breaks(Kind.REORDERED, null, ""),
              null));
    } else {
      add(Kind.REORDERED, parent, null, null);
    }
  }

  /** Only the top field of what came or went is reported: its parent is there on both sides. */
  private boolean survives(@Nullable Integer parentId) {
    if (parentId == null) {
      return true;
    }
    Column was = before.byId(parentId);
    Column now = after.byId(parentId);
    return was != null && now != null && was.type().equals(now.type());
  }

  private void add(Kind kind, Column column, @Nullable String from, @Nullable String to) {
    int id = column.id();
    String path = after.byId(id) != null ? after.path(id) : before.path(id);
    // Readers know a column by its old name, so that is the one that a rule must ignore.
    boolean breaking =
        breakage.breaks(kind, column, before.byId(id) != null ? before.path(id) : path);
    changes.add(
        new SchemaChange(
            kind,
            Renumbering.isRetired(id) ? null : id,
            Text.clip(path, MAX_TEXT_LENGTH),
            clip(from),
            clip(to),
            breaking,
            kind == Kind.RECREATED ? typeIfNew(column) : null));
  }

  private @Nullable String typeIfNew(Column recreated) {
    Column was = requireNonNull(before.byName(recreated.parentId(), recreated.name()));
    return was.type().equals(recreated.type()) ? null : clip(recreated.type());
  }

  private static @Nullable String clip(@Nullable String text) {
    return text == null ? null : Text.clip(text, MAX_TEXT_LENGTH);
  }
}
