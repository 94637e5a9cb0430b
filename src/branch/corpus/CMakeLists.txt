cyclecast_library(corpus build.cpp recipe.cpp workshop.cpp USES cyclecast_process Threads::Threads)
# The build tree is laid out as an installation is.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/cyclecast)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpus ${PROJECT_BINARY_DIR}/share/cyclecast/corpus SYMBOLIC)
cyclecast_build_quickly(cyclecast_corpus)
