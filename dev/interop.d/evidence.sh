# shellcheck shell=bash
# PyIceberg and Spark read the evidence tables, through the catalogs of the part "catalogs".
others=("${tests[@]}")
source dev/interop.d/catalogs.sh
source dev/interop.d/spark.sh

tests=("${others[@]}" EvidenceInterop)
