// A symbol that is known to be a function's starts one. Any other name, as hand-written assembly
// and its disassembly have, is a label of the function above if that runs or branches into it,
// or if the two make a loop:
//
//   sum:   xor eax, eax      A function, since nothing above leads here.
//   next:  add eax, [rdi]    A label, since `sum` runs into it.
//          jz done
//          jmp next
//   done:  ret               A label, since `sum` branches to it.
//   other: ret               A function.
#include "program/flow/extents.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "program/flow/data.h"
#include "program/flow/instruction.h"

namespace cyclecast::flow {
namespace {

/// A piece is the code between one symbol and the next.
struct Piece {
  Extent extent;
  bool runs_on = false;
  std::vector<std::pair<std::size_t, Control>> jumps;
};

void trace(Piece& piece) {
  const ByteView bytes = piece.extent.bytes();
  std::size_t at = 0;
  while (const auto instruction = decode(bytes.subspan(at))) {
    // A call at the very end is to a function that does not return.
    if (instruction->control != Control::padding || at == 0)
      piece.runs_on = instruction->falls_through() && instruction->control != Control::call;
    if (const auto target = instruction->target(piece.extent.begin + at))
      piece.jumps.emplace_back(*target, instruction->control);
    at += instruction->length;
  }
}

std::vector<Piece> cut_at_symbols(const Section& section) {
  const std::size_t size = section.bytes.size();
  std::vector<Piece> pieces;
  std::size_t sized_until = 0;
  // Ends the last piece at `next`, or where its size says; code in between gets its own piece.
  const auto close = [&](std::size_t next) {
    std::size_t gap = 0;
    if (!pieces.empty()) {
      Extent& last = pieces.back().extent;
      last.end = sized_until > last.begin ? std::min(sized_until, next) : next;
      gap = last.end + padding_length(section.bytes.first(next).subspan(last.end));
    }
    if (gap < next) pieces.push_back({{&section, gap, next, nullptr}});
  };
  for (const Symbol& symbol : section.symbols) {
    if (symbol.kind == SymbolKind::label || symbol.offset >= size) continue;
    if (symbol.kind != SymbolKind::function && symbol.offset < sized_until) continue;
    if (pieces.empty() || pieces.back().extent.begin != symbol.offset) {
      close(symbol.offset);
      pieces.push_back({{&section, symbol.offset, size, &symbol}});
    }
    sized_until =
        std::max(sized_until, symbol.offset + std::min(symbol.size, size - symbol.offset));
  }
  close(size);
  return pieces;
}

bool is_kind(const Piece& piece, SymbolKind kind) {
  return piece.extent.symbol && piece.extent.symbol->kind == kind;
}

/// Returns, for each piece, the start of the last piece that it leads to and that loops back to it.
/// Two functions that end by jumping to each other's starts are no loop.
std::vector<std::size_t> ends_of_loops(const std::vector<Piece>& pieces) {
  std::vector<std::size_t> ends(pieces.size());
  std::vector<std::size_t> first_leading_to(pieces.size());
  std::iota(first_leading_to.begin(), first_leading_to.end(), 0);
  const auto lead = [&](std::size_t from, std::size_t to) {
    if (to < pieces.size() && is_kind(pieces[to], SymbolKind::unsure))
      first_leading_to[to] = std::min(first_leading_to[to], first_leading_to[from]);
  };
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    if (pieces[index].runs_on) lead(index, index + 1);
    for (const auto& [target, control] : pieces[index].jumps) {
      const std::size_t to =
          std::ranges::upper_bound(pieces, target, {},
                                   [](const Piece& one) { return one.extent.end; }) -
          pieces.begin();
      if (to > index) lead(index, to);
      if (to >= index || to < first_leading_to[index]) continue;
      const auto leaves = [&](const auto& jump) {
        return jump.second == Control::branch && jump.first >= pieces[index].extent.end;
      };
      if (control == Control::branch || target != pieces[to].extent.begin ||
          std::ranges::any_of(pieces[to].jumps, leaves) ||
          std::ranges::any_of(pieces[index].jumps, leaves))
        ends[to] = pieces[index].extent.begin;
    }
  }
  return ends;
}

void add_functions(const Section& section, std::vector<Extent>& functions) {
  std::vector<Piece> pieces = cut_at_symbols(section);
  const auto is_unsure = [](const Piece& piece) { return is_kind(piece, SymbolKind::unsure); };
  if (std::ranges::any_of(pieces, is_unsure)) std::ranges::for_each(pieces, trace);
  std::set<std::size_t> run_into;
  for (std::size_t index = 1; index < pieces.size(); ++index)
    if (is_unsure(pieces[index]) && pieces[index - 1].runs_on)
      run_into.insert(pieces[index].extent.begin);

  const std::vector<std::size_t> loop_ends = ends_of_loops(pieces);
  std::set<std::size_t> branched_to;
  std::size_t farthest_label = 0;
  bool open = false;
  for (const Piece& piece : pieces) {
    const std::size_t begin = piece.extent.begin;
    if (open && is_unsure(piece) && functions.back().end == begin &&
        (run_into.contains(begin) || branched_to.contains(begin) || begin < farthest_label)) {
      functions.back().end = piece.extent.end;
    } else {
      branched_to.clear();
      farthest_label = 0;
      open = !is_kind(piece, SymbolKind::data) && !is_data(piece.extent);
      if (open) functions.push_back(piece.extent);
    }
    if (const std::size_t last = loop_ends[&piece - pieces.data()]; last > 0)
      farthest_label = std::max(farthest_label, last + 1);
    for (const auto& [target, control] : piece.jumps) {
      if (control == Control::branch) branched_to.insert(target);
      if (run_into.contains(target)) farthest_label = std::max(farthest_label, target);
    }
  }
}

}  // namespace

std::vector<Extent> split_functions(const Program& program) {
  std::vector<Extent> functions;
  for (const Section& section : program) add_functions(section, functions);
  return functions;
}

const Extent* function_at(const std::vector<Extent>& functions, const Section& section,
                          std::size_t offset) {
  const auto found = std::ranges::upper_bound(
      functions, std::pair(&section, offset), {},
      [](const Extent& function) { return std::pair(function.section, function.end); });
  const bool holds =
      found != functions.end() && found->section == &section && found->begin <= offset;
  return holds ? &*found : nullptr;
}

const std::string* damage_in(const Extent& function) {
  const auto first = function.section->damage.lower_bound(function.begin);
  const bool inside = first != function.section->damage.end() && first->first < function.end;
  return inside ? &first->second : nullptr;
}

void sort_symbols(Section& section) {
  std::ranges::stable_sort(section.symbols, {}, [](const Symbol& symbol) {
    return std::tuple(symbol.offset, symbol.name.empty(), symbol.kind);
  });
}

}  // namespace cyclecast::flow
