# The last release, built from the history, to run beside this build on one Kafka.
# shellcheck shell=bash disable=SC2154
released=1251741

build_release() {
  mkdir "$cache/release"
  git archive "$1" | tar -x -C "$cache/release"
  "$cache/release/bin/bergwatch" --version
}

if git cat-file -e "$released^{commit}" 2>/dev/null; then
  once release build_release "$released"
  provide BERGWATCH_RELEASED "$cache/release/bin/bergwatch"
  tests+=(RollingUpgradeInterop)
elif (($#)); then
  fail "the history lacks commit $released. Run: git fetch --unshallow"
else
  echo "dev/interop: SKIPPING the upgrade test, since the history lacks commit $released" >&2
fi
