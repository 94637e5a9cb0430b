# Prints a formula in DIMACS form that is true when two numbers of n bits multiply to a fixed one.
function clause(literals) { clauses[++count] = literals " 0" }
function both(a, b) { clause(-(++v) " " a); clause(-v " " b); clause(v " " (-a) " " (-b)); return v }
function differ(a, b) {
  clause(-(++v) " " a " " b); clause(-v " " (-a) " " (-b))
  clause(v " " (-a) " " b); clause(v " " a " " (-b))
  return v
}
BEGIN {
  n += 3
  zero = v = 2 * n + 1
  clause(-zero)
  for (i = 0; i < 2 * n; i++) sum[i] = zero
  for (i = 0; i < n; i++) {
    carry = zero
    for (j = 0; j < n; j++) {
      bit = both(1 + i, 1 + n + j)
      half = differ(sum[i + j], bit)
      next_carry = -both(-both(sum[i + j], bit), -both(half, carry))
      sum[i + j] = differ(half, carry)
      carry = next_carry
    }
    sum[i + n] = carry
  }
  product = 3 * 4 ^ (n - 1) - 1001
  for (i = 0; i < 2 * n; i++) { clause(product % 2 ? sum[i] : -sum[i]); product = int(product / 2) }
  print "p cnf", v, count
  for (i = 1; i <= count; i++) print clauses[i]
}
