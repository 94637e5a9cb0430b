pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
cyclecast_library(branch_training
  extract.cpp folds.cpp learner.cpp scores.cpp sources.cpp study.cpp table.cpp table_file.cpp
  USES cyclecast_branch22 cyclecast_classifiers cyclecast_corpus cyclecast_report LLVM
       PkgConfig::Zstd)
# These spend their time in libraries or on little data.
set_source_files_properties(extract.cpp scores.cpp sources.cpp study.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
