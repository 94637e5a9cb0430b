find_package(Eigen3 REQUIRED NO_MODULE)
find_library(svm_library svm REQUIRED)
cyclecast_library(regression least_squares.cpp sparse_rows.cpp support_vectors.cpp
  USES cyclecast_support)
target_link_libraries(cyclecast_regression PRIVATE Eigen3::Eigen ${svm_library})
