cyclecast_test(plugin action_test.cpp benchmarks_test.cpp measured_test.cpp run_report_test.cpp
  source_lines_test.cpp
  USES cyclecast_report)
