// Parses the orders on standard input, and adds up the value of those that were paid.
#include <boost/spirit/home/x3.hpp>
#include <iostream>

int main() {
  using namespace boost::spirit::x3;
  const std::string text(std::istreambuf_iterator<char>(std::cin), {});
  const symbols<int> paid = {{"paid", 1}, {"sent", 1}, {"returned", 0}};
  double value = 0, total = 0;
  const auto start = [&](auto& context) { value = _attr(context); };
  const auto scale = [&](auto& context) { value *= _attr(context); };
  const auto finish = [&](auto& context) { total += value * _attr(context); };
  const auto name = +alpha >> -uint_ >> ',';
  const auto order = uint_ >> ',' >> repeat(3)[name] >> int_[start] >> ',' >> double_[scale] >>
                     ',' >> uint_ % '-' >> ',' >> paid[finish];
  std::cout << parse(text.begin(), text.end(), order % eol) << ' ' << total << '\n';
}
