cyclecast_library(report batch.cpp csv.cpp prediction_json.cpp prediction_text.cpp predictions.cpp
  USES cyclecast_cost cyclecast_input Threads::Threads)
