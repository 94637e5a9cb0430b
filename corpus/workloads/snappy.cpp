// Prints standard input compressed, and checks that it comes back.
#include <snappy.h>

#include <iostream>
#include <iterator>

int main() {
  const std::string plain(std::istreambuf_iterator<char>(std::cin), {});
  std::string packed, back;
  snappy::Compress(plain.data(), plain.size(), &packed);
  std::cout << packed;
  return !snappy::IsValidCompressedBuffer(packed.data(), packed.size()) ||
         !snappy::Uncompress(packed.data(), packed.size(), &back) || back != plain;
}
