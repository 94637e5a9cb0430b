# shellcheck shell=bash

# says PATTERN COMMAND…: fails unless the command succeeds and prints a line that matches.
says() {
  local output
  output=$("${@:2}" 2>&1) && grep -qE -- "$1" <<<"$output" && return
  printf '%s\ndid not succeed with /%s/:\n%s\n' "${*:2}" "$1" "$output" >&2
  return 1
}
