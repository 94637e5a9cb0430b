# Debian's CMake file for XGBoost looks for a program that its package does not install.
pkg_check_modules(XGBoost REQUIRED IMPORTED_TARGET xgboost)
cyclecast_library(classifiers exemplars.cpp graph.cpp neighbours.cpp samples.cpp svm.cpp xgboost.cpp
  USES cyclecast_regression cyclecast_trees PkgConfig::XGBoost)
# The loops over rows and channels must be vectorized.
target_compile_options(cyclecast_classifiers PRIVATE -O3)
