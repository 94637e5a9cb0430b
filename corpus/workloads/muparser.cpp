// Evaluates formulas on the points of standard input.
#include <muParser.h>

#include <iostream>

int main() {
  const char* formulas[] = {"sqrt(x^2 + y^2 + z^2)", "x < 0.3 ? sin(2 * _pi * y) : exp(-z) / 2",
                            "max(x, y, z) - min(x, y) + avg(x, 1.5, abs(y - z))",
                            "(x > y && y > z || z > 0.9) * (3 * x^3 - 2 * x + 1) + ln(1 + y)"};
  double id, x, y, z;
  mu::Parser parser;
  parser.DefineVar("x", &x);
  parser.DefineVar("y", &y);
  parser.DefineVar("z", &z);
  for (int count = 0; std::cin >> id >> x >> y >> z; count++) {
    if (count % 50 == 0) parser.SetExpr(formulas[count / 50 % 4]);
    std::cout << parser.Eval() << '\n';
  }
}
