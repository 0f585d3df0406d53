package io.bergwatch.cli.doctor;

import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of one check, and an entry of {@code doctor --json}.
 *
 * @param catalog null for a check that concerns no one catalog
 * @param summary what was tried
 */
public record Diagnosis(
    @Nullable String catalog, Check check, Support support, String summary, List<Fault> faults) {

  public Diagnosis {
    summary = Secrets.redact(summary);
  }

  /**
   * One kind of thing to fix.
   *
   * @param code a reason code, or the code of a warning
   * @param tables how many of the tables tried have this fault; 0 when it is no table's
   * @param example one of those tables
   * @param message the cause and the remedy, as they are for the example
   */
  public record Fault(String code, int tables, @Nullable TableName example, String message) {
    public Fault {
      message = Secrets.redact(message);
    }

    static Fault of(String code, String message) {
      return new Fault(code, 0, null, message);
    }

    static Fault of(Problem problem) {
      return of(Text.code(problem.code()), problem.message());
    }
  }
}
