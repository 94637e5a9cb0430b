cyclecast_test(library
  accuracy_test.cpp analysis_test.cpp api_test.cpp editor_test.cpp effects_test.cpp model_file_test.cpp properties_test.cpp
  shipped_test.cpp simulator_test.cpp
  USES cyclecast_cost Threads::Threads)
