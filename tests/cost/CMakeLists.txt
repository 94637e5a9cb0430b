cyclecast_test(library api_test.cpp effects_test.cpp model_file_test.cpp properties_test.cpp
  USES cyclecast_cost Threads::Threads)
