pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
cyclecast_library(branch_training
  block_runs.cpp exemplar_kinds.cpp extract.cpp folds.cpp kind.cpp learner.cpp own_counts.cpp
  profile_counts.cpp program_graph.cpp scores.cpp sources.cpp table.cpp table_file.cpp tokens.cpp
  tree_kinds.cpp tuning.cpp
  USES cyclecast_branch${LLVM_VERSION_MAJOR} cyclecast_repair${LLVM_VERSION_MAJOR}
    cyclecast_classifiers cyclecast_corpus LLVM PkgConfig::Zstd)
# A process must hold one LLVM. With the shared one first, no part of the static one is linked.
target_link_options(cyclecast_branch_training INTERFACE
  "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:LLVM>,--pop-state")
