cyclecast_library(report batch_csv.cpp comparison.cpp csv.cpp explanation_text.cpp
  prediction_json.cpp prediction_text.cpp sources.cpp words.cpp
  USES cyclecast_regions)

# What is printed once, after work that takes far longer.
cyclecast_library(summaries
  benchmarks.cpp block_scores.cpp callers.cpp diff_json.cpp diff_summary.cpp estimate_json.cpp
  estimate_summary.cpp estimate_text.cpp linear_table.cpp markdown.cpp measured_summary.cpp
  measurements.cpp phrases.cpp run_json.cpp table.cpp
  html/block_scores.cpp html/charts.cpp html/estimates.cpp html/explanation.cpp html/flame_graph.cpp
  html/listing.cpp html/page.cpp html/predictions.cpp html/summary.cpp html/timeline.cpp
  USES cyclecast_block_training cyclecast_estimate cyclecast_report cyclecast_timing)
target_include_directories(cyclecast_summaries SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
cyclecast_embed(cyclecast_summaries page_style ${CMAKE_CURRENT_SOURCE_DIR}/html style.css)
cyclecast_build_quickly(cyclecast_summaries)
