# Prints a linear program: which orders to fill from scarce stock and limited transport.
{
  profit = profit " +" $5 * $6 " x" $1
  stock[$4] = stock[$4] " +" $5 " x" $1
  transport[$3] = transport[$3] " +" 1 + $5 * ($1 % 4) " x" $1
  day = substr($7, 9) + 0
  staff[day] = staff[day] " +" 1 + $1 % 7 " x" $1
  limits = limits "x" $1 " <= 1;\n"
  if ($1 % 20 == 0) whole = whole "int x" $1 ";\n"
}
END {
  print "max:" profit ";"
  for (i = 0; i < 300; i++) if (("item" i) in stock) print "item" i ":" stock["item" i] " <= 6;"
  for (i = split("north south east west overseas", regions, " "); i > 0; i--)
    print regions[i] ":" transport[regions[i]] " <= 151;"
  for (day = 1; day <= 28; day++) print "day" day ":" staff[day] " >= 3;\n" staff[day] " <= 25;"
  print limits whole
}
