// Counts and replaces matches in the text on standard input.
#include <boost/regex.hpp>
#include <iostream>

int main() {
  const std::string text(std::istreambuf_iterator<char>(std::cin), {});
  for (const char* pattern :
       {R"(\b[A-Z][a-z]+ing\b)", R"(([CLB])<([^>]*)>)", R"(^=head\d\s+(.+?)$)",
        R"((?i)perl\s?5(\.\d+){1,2})", R"(\b(\w+) \1\b|[$@%]\w+(?=\[))"})
    std::cout << boost::regex_replace(text, boost::regex(pattern), "[$1]").size() << '\n';
}
