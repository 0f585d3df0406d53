package io.bergwatch;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the directions that docs/architecture.md describes. */
class ArchitectureTest {
  private static final String[] RULES = packages("model signal engine");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importPackages("io.bergwatch")
          .that(describe("are not tests", type -> inMainSource(type.getName())));

  @Test
  void theRulesDoNoInputOrOutput() {
    forbid(RULES, "org.apache.kafka..", "java.nio.file..", "java.net.http..", "java.sql..");
  }

  @Test
  void theRulesAreToldTheTime() {
    noClasses()
        .that()
        .resideInAnyPackage(RULES)
        .should()
        .callMethodWhere(
            describe(
                "reads a clock",
                call ->
                    call.getTarget()
                        .getFullName()
                        .matches("java\\..*\\.(now|currentTimeMillis|nanoTime)\\(.*")))
        .check(CLASSES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"pipeline.poll", "pipeline.topology", "pipeline.notify"})
  void pollersTopologyAndReceiversMeetOnlyThroughKafka(String part) {
    forbid(
        packages(part),
        packages("pipeline.poll pipeline.topology pipeline.notify".replace(part, "").strip()));
  }

  @Test
  void theTopologyNeverReadsTheConfigurationOrATable() {
    forbid(packages("pipeline.topology"), packages("config source"));
  }

  @Test
  void onlyTheEdgeKnowsQuarkus() {
    forbid(allBut(packages("app cli web")), "io.quarkus..", "jakarta..");
  }

  @Test
  void nothingUsesHadoop() {
    forbid(
        allBut(),
        "org.apache.hadoop.conf..",
        "org.apache.hadoop.fs..",
        "org.apache.iceberg.hadoop..");
    assertThatThrownBy(() -> Class.forName("org.apache.hadoop.conf.Configuration"))
        .isInstanceOf(ClassNotFoundException.class);
  }

  private static void forbid(String[] from, String... to) {
    noClasses()
        .that()
        .resideInAnyPackage(from)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(to)
        .check(CLASSES);
  }

  private static String[] packages(String names) {
    return Stream.of(names.split(" +"))
        .map(name -> "io.bergwatch." + name + "..")
        .toArray(String[]::new);
  }

  private static String[] allBut(String[]... spared) {
    Set<String> left = Stream.of(spared).flatMap(Stream::of).collect(toSet());
    return Stream.of(packages(String.join(" ", new File("src/main/java/io/bergwatch").list())))
        .filter(name -> !left.contains(name))
        .toArray(String[]::new);
  }

  private static boolean inMainSource(String type) {
    return Files.exists(
        Path.of("src/main/java", type.replaceFirst("\\$.*", "").replace('.', '/') + ".java"));
  }
}
