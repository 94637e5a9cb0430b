// Computes with large integers, fractions and long floats.
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <iostream>

using namespace boost::multiprecision;

int main(int, char** argv) {
  const int size = 300 * std::atoi(argv[1]);
  cpp_int factorial = 1;
  cpp_rational harmonic;
  cpp_bin_float_100 sum;
  for (int i = 1; i <= size; ++i) {
    factorial *= i;
    harmonic += cpp_rational(1, i);
    sum += sqrt(cpp_bin_float_100(i)) * log(cpp_bin_float_100(i));
  }
  const cpp_int power = powm(cpp_int(3), factorial, cpp_int(factorial + 1));
  std::cout << power << '\n' << harmonic << '\n' << sum.str() << '\n';
}
