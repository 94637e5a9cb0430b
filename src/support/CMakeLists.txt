cyclecast_library(support
  files.cpp hex.cpp outputs.cpp postponed_signals.cpp printable.cpp progress.cpp stored_file.cpp
  USES fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(cyclecast_support PUBLIC CYCLECAST_VERSION="${PROJECT_VERSION}")
