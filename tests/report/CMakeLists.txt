cyclecast_test(plugin benchmarks_test.cpp measured_test.cpp run_report_test.cpp
  source_lines_test.cpp
  USES cyclecast_report)
