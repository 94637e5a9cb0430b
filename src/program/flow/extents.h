// Cuts the sections of a program into functions.
#pragma once

#include <vector>

#include "program/flow/program.h"

namespace cyclecast::flow {

/// The bytes of a section that one function takes up.
struct Extent {
  const Section* section;
  std::size_t begin;
  std::size_t end;
  const Symbol* symbol;  ///< It is null for code that no symbol covers.

  ByteView bytes() const { return section->bytes.subspan(begin, end - begin); }
};

/// Returns all the code of the program, in order, without the padding and data between functions.
std::vector<Extent> split_functions(const Program& program);

/// Returns the one of `functions` that holds the offset, or null. They must be in their order.
const Extent* function_at(const std::vector<Extent>& functions, const Section& section,
                          std::size_t offset);

/// Returns the message of the first damage to the function's listing, or null if it has none.
const std::string* damage_in(const Extent& function);

/// Puts a section's symbols in the order that the rest expects.
void sort_symbols(Section& section);

}  // namespace cyclecast::flow
