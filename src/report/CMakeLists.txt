cyclecast_library(report
  batch.cpp block_scores.cpp csv.cpp prediction_json.cpp prediction_text.cpp predictions.cpp
  USES cyclecast_block_training Threads::Threads)
cyclecast_library(measurement_report measurements.cpp USES cyclecast_report cyclecast_timing)
if(CYCLECAST_TRAINING)
  cyclecast_library(linear_report linear_table.cpp USES cyclecast_linear_training)
endif()
