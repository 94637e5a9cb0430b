cyclecast_test(training corpus_test.cpp)
