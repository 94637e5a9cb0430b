cyclecast_test(plugin recording_test.cpp USES cyclecast_recording)
