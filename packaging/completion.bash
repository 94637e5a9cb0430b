# shellcheck shell=bash
# Completion for bash. The words come from the command's own help, so they are never stale.
_cyclecast() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} path=() next help words
  for next in "${COMP_WORDS[@]:1:COMP_CWORD-1}" ''; do
    help=$("$1" "${path[@]}" --help 2>/dev/null)
    words=$(sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\).*/\1/p' <<<"$help")
    if [[ $words ]] && grep -qxF -- "$next" <<<"$words"; then path+=("$next"); else break; fi
  done
  if [[ $word == -* ]]; then
    words=$(grep -oP '^  (-\w,)?\K--[\w-]+' <<<"$help")
  elif [[ $previous == --mcpu ]]; then
    words=$("$1" cpus | cut -d' ' -f1)
  elif [[ $previous == --* ]]; then
    words=$(grep -F -- " $previous " <<<"$help" | grep -oP '\{\K[\w,-]+' | tr , ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _cyclecast cyclecast
