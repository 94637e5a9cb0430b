# The first orders as YAML, in a mix of its styles.
BEGIN { print "# Orders of the year\n---\nshop: &shop {name: Example, open: true}\norders:" }
NR <= 2500 {
  printf "  - id: %d\n    customer: \"%s\"\n    region: %s\n    date: %s\n", $1, $2, $3, $7
  printf "    lines:\n      - {item: %s, amount: %d, price: %s}\n", $4, $5, $6
  if ($5 > 3) printf "    tags: [bulk, '%s']  # large order\n    seller: *shop\n", $8
  if ($8 == "returned") printf "    note: |\n      Sent back by %s.\n      Refund due.\n", $2
}
