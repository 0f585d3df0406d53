# shellcheck shell=bash disable=SC2154
# Apache Spark, with Iceberg and the OpenLineage listener.
once spark mvn -B -q -f dev/interop.d/spark/pom.xml dependency:copy-dependencies \
  -DincludeScope=runtime -DoutputDirectory="$cache/spark" \
  -Dpom="$(cksum <dev/interop.d/spark/pom.xml)"
provide INTEROP_SPARK "$cache/spark"

tests+=(SparkInterop)
