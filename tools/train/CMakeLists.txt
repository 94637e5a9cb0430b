add_executable(cyclecast-train
  blocks_evaluate.cpp
  blocks_train.cpp
  linear_table.cpp
  linear_train.cpp
  branches_code.cpp
  branches_learn.cpp
  corpus.cpp
  main.cpp
)
target_link_libraries(cyclecast-train PRIVATE
  cyclecast_branch_training
  cyclecast_corpus
  cyclecast_front_end
  cyclecast_linear_training
  cyclecast_sequence_sets
  cyclecast_summaries
)
cyclecast_build_quickly(cyclecast-train)
# A process must hold one LLVM. With the shared one first, no part of the static one is linked.
target_link_options(cyclecast-train PRIVATE
  "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:LLVM>,--pop-state")
