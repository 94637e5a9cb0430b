# Debian's CMake files for libtorch look for much that is not needed, so the libraries are named.
find_path(torch_headers torch/nn.h PATH_SUFFIXES torch/csrc/api/include REQUIRED)
find_library(torch_library torch_cpu REQUIRED)
find_library(c10_library c10 REQUIRED)
cyclecast_library(gnn_aggregate aggregate.cpp)
target_include_directories(cyclecast_gnn_aggregate PUBLIC ..)
target_compile_options(cyclecast_gnn_aggregate PRIVATE -O3 -fno-trapping-math)

add_executable(cyclecast-gnn inputs.cpp main.cpp network.cpp training.cpp)
target_include_directories(cyclecast-gnn SYSTEM PRIVATE ${torch_headers})
target_link_libraries(cyclecast-gnn PRIVATE
  cyclecast_branch_commands cyclecast_gnn_aggregate ${torch_library} ${c10_library})
cyclecast_build_quickly(cyclecast-gnn)
set_source_files_properties(inputs.cpp PROPERTIES COMPILE_OPTIONS -O1)
