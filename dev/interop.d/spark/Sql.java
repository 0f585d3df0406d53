import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/**
 * Runs each line of its input as a statement, and answers with a line: "rows" and a JSON array, or
 * "failed" and the error. The arguments are Spark's settings, as KEY=VALUE.
 */
public class Sql {
  public static void main(String[] settings) throws IOException {
    SparkSession.Builder builder = SparkSession.builder().master("local[1]").appName("interop");
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      builder.config(parts[0], parts[1]);
    }
    try (SparkSession spark = builder.getOrCreate()) {
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        try {
          List<String> rows = spark.sql(line).toJSON().collectAsList();
          System.out.println("rows " + rows);
        } catch (Exception e) {
          System.out.println("failed " + e.toString().replace('\n', ' '));
        }
      }
    }
  }
}
