# Prints a build.ninja that generates and compiles a source for each word, and links them by tens.
BEGIN {
  print "flags = -O2 -Wall\nrule gen\n  command = echo $out > $out"
  print "rule cc\n  command = cc $flags -c $in -o $out\n  description = CC $out\n  depfile = $out.d"
  print "rule link\n  command = ar rc $out $in\nbuild config.h: gen"
}
{
  source = "made/" substr($1, 1, 2) "/" $1 ".c"
  print "build " source ": gen\nbuild obj/" $1 ".o: cc " source " | config.h"
  if (length($1) > 10) print "  flags = $flags -DNAME=" $1
  objects = objects " $\n    obj/" $1 ".o"
}
NR % 10 == 0 { print "build lib" NR ".a: link" objects (NR > 10 ? " || lib" NR - 10 ".a" : ""); objects = "" }
