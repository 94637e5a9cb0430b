// Prints the points of standard input in several formats.
#include <fmt/printf.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <vector>

int main() {
  double x, y, z;
  for (int id; std::scanf("%d %lf %lf %lf", &id, &x, &y, &z) == 4;) {
    fmt::print("{:>6} {} {:8.3f} {:+.4e}\n", id, x, 1000 * y, z / (1 + id));
    fmt::print("{:#x} {:^9} {}\n", id * id, x < y ? "below" : "above", std::vector{x, y + z});
    fmt::printf("%05d %g %s\n", id - 500, x * y, "done");
  }
}
