# Totals the first file, of orders, and counts the words and headings of the second.
function sort(keys, low, high,    i, last, kept) {
  if (low >= high) return
  last = low
  for (i = low + 1; i <= high; i++)
    if (keys[i] < keys[low]) { kept = keys[++last]; keys[last] = keys[i]; keys[i] = kept }
  kept = keys[low]; keys[low] = keys[last]; keys[last] = kept
  sort(keys, low, last - 1)
  sort(keys, last + 1, high)
}
function report(table, least,    key, keys, n, i, label) {
  for (key in table) if (table[key] >= least) keys[++n] = key
  sort(keys, 1, n)
  for (i = 1; i <= n; i++) {
    label = keys[i]
    sub(SUBSEP, "/", label)
    printf "%-24s %10.2f %3d\n", label, table[keys[i]], int(log(table[keys[i]]))
  }
}
BEGIN { FS = ","; OFS = "\t" }
NR == FNR {
  split($7, date, "-")
  sales[$3, date[2]] += $8 == "returned" ? 0 : $5 * $6
  if ($5 > 7 && $2 ~ /[05]$/) { $4 = toupper($4); print }
  next
}
/^=head[12]/, /^$/ { if (length($0)) print FNR, substr($0, index($0, " ") + 1) }
/^[ \t]/ { next }
{
  line = tolower($0)
  gsub(/[^a-z]+/, " ", line)
  for (n = split(line, parts, " "); n > 0; n--) words[parts[n]]++
  if (match($0, /L<[a-z]+/)) links[sprintf("%s()", substr($0, RSTART + 2, RLENGTH - 2))]++
}
END { delete words["the"]; report(sales, 1); report(words, 30); report(links, 2) }
