<?xml version="1.0" encoding="UTF-8"?>
<!-- Spark with Iceberg and OpenLineage, for the interop tests. It is kept apart because it brings Hadoop. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.bergwatch</groupId>
  <artifactId>interop-spark</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <version>3.5.5</version>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-3.5_2.12</artifactId>
      <version>1.12.0</version>
    </dependency>
    <dependency>
      <groupId>io.openlineage</groupId>
      <artifactId>openlineage-spark_2.12</artifactId>
      <version>1.53.0</version>
    </dependency>
  </dependencies>
</project>
