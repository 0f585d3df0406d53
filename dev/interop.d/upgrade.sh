# The last release, built from the history, to run beside this build on one Kafka.
# shellcheck shell=bash disable=SC2154
released=1251741

build_release() {
  git cat-file -e "$1^{commit}" || fail "the history lacks commit $1. Run: git fetch --unshallow"
  mkdir "$cache/release"
  git archive "$1" | tar -x -C "$cache/release"
  "$cache/release/bin/bergwatch" --version
}

once release build_release "$released"
provide BERGWATCH_RELEASED "$cache/release/bin/bergwatch"
tests+=(RollingUpgradeInterop)
