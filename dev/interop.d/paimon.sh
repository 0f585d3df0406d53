# shellcheck shell=bash disable=SC2154
# Apache Paimon as a writer of Iceberg metadata. Each of these versions writes it differently.
for version in 1.2.0 1.3.1 2.0.0; do
  once "paimon-$version" mvn -B -q -f dev/interop.d/paimon/pom.xml dependency:copy-dependencies \
    -Dpaimon.version="$version" -DincludeScope=runtime -DoutputDirectory="$cache/paimon-$version" \
    -Dpom="$(cksum <dev/interop.d/paimon/pom.xml)"
done
provide INTEROP_PAIMON "$cache/paimon"

tests+=(PaimonInterop)
