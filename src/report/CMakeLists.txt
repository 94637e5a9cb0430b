cyclecast_library(report batch_csv.cpp comparison.cpp csv.cpp explanation_text.cpp
  prediction_json.cpp prediction_text.cpp
  USES cyclecast_regions)

# What is printed once, after work that takes far longer.
cyclecast_library(summaries
  block_scores.cpp estimate_json.cpp estimate_text.cpp run_tables.cpp linear_table.cpp measurements.cpp
  html/block_scores.cpp html/charts.cpp html/estimates.cpp html/explanation.cpp html/listing.cpp
  html/page.cpp html/predictions.cpp html/timeline.cpp
  USES cyclecast_block_training cyclecast_estimate cyclecast_report cyclecast_timing)
target_include_directories(cyclecast_summaries SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
cyclecast_embed(cyclecast_summaries page_style ${CMAKE_CURRENT_SOURCE_DIR}/html style.css)
cyclecast_build_quickly(cyclecast_summaries)
