// Solves dense and sparse systems that are made of the points on standard input.
#include <Eigen/Dense>
#include <Eigen/Sparse>
#include <iostream>

int main() {
  constexpr int side = 120, unknowns = 2000;
  Eigen::MatrixXd dense = Eigen::MatrixXd::Identity(side, side);
  std::vector<Eigen::Triplet<double>> entries;
  double x, y, z;
  for (int id; std::cin >> id >> x >> y >> z;) {
    dense(int(x * side), int(y * side)) += z;
    const int row = id % unknowns;
    entries.emplace_back(row, row, 2);
    entries.emplace_back(row, (row + int(x * 40)) % unknowns, y - z);
  }
  Eigen::SparseMatrix<double> sparse(unknowns, unknowns);
  sparse.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SparseLU<Eigen::SparseMatrix<double>> factors(sparse);
  std::cout << factors.solve(Eigen::VectorXd::Ones(unknowns)).sum() << '\n'
            << dense.partialPivLu().inverse().trace() << '\n'
            << dense.colPivHouseholderQr().logAbsDeterminant() << '\n'
            << dense.selfadjointView<Eigen::Lower>().eigenvalues().maxCoeff() << '\n';
}
