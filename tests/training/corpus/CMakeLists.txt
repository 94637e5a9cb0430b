cyclecast_test(corpus corpus_test.cpp)
add_dependencies(test_corpus cyclecast cyclecast-train plugins)
