# cyclecast-gnn has these too.
cyclecast_library(branch_commands
  branches.cpp branches_code.cpp branches_evaluate.cpp branches_learn.cpp branches_train.cpp
  learning_options.cpp
  USES cyclecast_branch_reports cyclecast_front_end)
cyclecast_build_quickly(cyclecast_branch_commands)

add_executable(cyclecast-train
  blocks_evaluate.cpp
  blocks_train.cpp
  linear_table.cpp
  linear_train.cpp
  corpus.cpp
  main.cpp
)
target_link_libraries(cyclecast-train PRIVATE
  cyclecast_branch_commands
  cyclecast_corpus
  cyclecast_front_end
  cyclecast_linear_training
  cyclecast_sequence_sets
  cyclecast_summaries
)
cyclecast_build_quickly(cyclecast-train)
