# shellcheck shell=bash disable=SC2034,SC2154
# Sourced, with $root set, by the scripts that start a JVM with Pig in it.

fail() {
  echo "error: $*" >&2
  exit 2
}

# Prints a class path that Gradle wrote, after writing it afresh if it or one of its jars is missing.
classpath() {
  local file=$root/build/classpath/$1.txt
  [[ -f $file && -f $(sed 's/.*://' "$file") ]] || "$root/scripts/gradle" --quiet -Pquick classpaths >&2
  cat "$file"
}

# Sets $java and $pig_classpath for a version of Pig.
choose_pig() {
  local jdk=jdk
  [[ $1 == 0.17 || $1 == 0.18 ]] || fail "the Pig version must be 0.17 or 0.18, not $1."
  # Pig 0.17 gets the Java that its users have.
  [[ $1 == 0.17 ]] && jdk=jdk8
  java=$("$root/scripts/tool" $jdk)/bin/java
  pig_classpath=$(classpath "pig${1#0.}")
}

jvm_options=()
while read -r option; do jvm_options+=("$option"); done <"$root/bin/jvm.options"
