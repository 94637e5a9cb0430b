# Totals orders, counts words and finds anagrams.
proc lines {name limit} {
  set file [open [file join [lindex $::argv 0] $name]]
  set lines [lrange [split [read $file] \n] 0 $limit]
  close $file
  return $lines
}
proc top {counts limit} {
  set pairs [lmap key [lsort [dict keys $counts]] {list $key [dict get $counts $key]}]
  lrange [lsort -integer -decreasing -index 1 $pairs] 0 $limit
}

foreach line [lines orders 8000] {
  lassign [split $line ,] id customer region item amount price date state
  scan $date %d-%d year month
  switch -glob -- $state {
    ret* { continue }
    default { incr sales($region,$month) [expr {int($amount * $price * 100)}] }
  }
}
foreach key [lsort [array names sales]] { puts [format "%-14s %10.2f" $key [expr {$sales($key) / 100.0}]] }

set counts {}
foreach line [lines text 6000] {
  if {[regexp {^=head(\d) +(.*)} $line -> level title]} {
    puts "[string repeat {  } $level][string totitle [string map {< "" > ""} $title]]"
  } elseif {[string trim $line] ne ""} {
    foreach word [split [regsub -all {[^a-z]+} [string tolower $line] " "]] {
      if {[string length $word] > 3} { dict incr counts $word }
    }
  }
}
puts [join [top $counts 30] \n]

set words [lines words 12000]
for {set i 0} {$i < [llength $words]} {incr i} {
  set word [lindex $words $i]
  set key [join [lsort [split $word ""]] ""]
  if {[info exists seen($key)]} { append anagrams "$word=[lindex $seen($key) end] " }
  lappend seen($key) $word
}
puts $anagrams
