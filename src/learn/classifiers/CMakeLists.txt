# Debian's CMake file for XGBoost looks for a program that its package does not install.
pkg_check_modules(XGBoost REQUIRED IMPORTED_TARGET xgboost)
cyclecast_library(classifiers xgboost.cpp USES cyclecast_support cyclecast_trees PkgConfig::XGBoost)
