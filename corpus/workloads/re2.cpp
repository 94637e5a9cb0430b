// Prints each line of standard input that matches a pattern, with the matches marked.
#include <re2/re2.h>

#include <iostream>

int main(int, char** argv) {
  const RE2 pattern(argv[1]);
  const char* mark = pattern.NumberOfCapturingGroups() > 0 ? "[\\1]" : "[\\0]";
  for (std::string line; std::getline(std::cin, line);)
    if (RE2::PartialMatch(line, pattern) && RE2::GlobalReplace(&line, pattern, mark))
      std::cout << line << '\n';
  return !pattern.ok();
}
