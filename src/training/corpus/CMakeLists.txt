cyclecast_library(corpus build.cpp recipe.cpp workshop.cpp USES cyclecast_process Threads::Threads)
target_compile_definitions(cyclecast_corpus PUBLIC
  CYCLECAST_CORPUS_DIR="${PROJECT_SOURCE_DIR}/corpus")
cyclecast_build_quickly(cyclecast_corpus)
