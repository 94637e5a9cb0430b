# shellcheck shell=sh
# Totals the orders on standard input by region, and sorts the files of a folder by kind.
set -eu
north=0 south=0 east=0 west=0 overseas=0 large=''

money() { printf '%s: %d.%02d\n' "$1" $(($2 / 100)) $(($2 % 100)); }

while IFS=, read -r id customer region item amount price date state; do
  [ "$state" != returned ] || continue
  cents=$((amount * (${price%.*} * 100 + 1${price#*.} - 100)))
  eval "$region=\$(($region + cents))"
  case $date in
    *-12-2[0-4]) echo "late: ${customer#customer} wants ${item}" ;;
    *-0[1-3]-*) if [ "$cents" -gt 40000 ] && [ ${#id} -lt 4 ]; then large="${large:+$large }$id"; fi ;;
  esac
done
money north "$north" && money south "$south" && money east "$east"
money west "$west" && money overseas "$overseas"

for file in "$1"/code/*.[ch]; do
  name=${file##*/} includes=0
  while read -r first _; do
    if test "$first" = '#include'; then includes=$((includes + 1)); fi
  done <"$file"
  if [ -s "${file%.c}.h" ]; then kind=module; else kind=$(echo "$name" | tr -d .); fi
  echo "$name $kind $includes"
done >kinds.txt
sort kinds.txt | { read -r line && echo "$line" && cat; }
cat <<END
Large orders: ${large:-none}
END
