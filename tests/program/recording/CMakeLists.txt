cyclecast_test(plugin contexts_test.cpp events_test.cpp file_test.cpp recording_test.cpp
  whole_runs_test.cpp USES cyclecast_recording)
