// LLVM's own look-up also searches for the function and builds the file's path again for every
// address.
#include "program/input/objects/source_lines.h"

#include <llvm/DebugInfo/DWARF/DWARFCompileUnit.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>

#include "program/flow/source_files.h"
#include "program/input/llvm_errors.h"
#include "program/input/objects/line_table_check.h"

namespace cyclecast::input {
namespace {

/// Appends the inlined calls under `parent` that hold the address, the innermost first.
void add_inlined_calls(llvm::DWARFDie parent, llvm::object::SectionedAddress address,
                       llvm::SmallVectorImpl<llvm::DWARFDie>& chain, unsigned depth = 0) {
  constexpr unsigned deepest = 200;
  if (depth == deepest) return;
  for (const llvm::DWARFDie& child : parent.children()) {
    const bool is_code =
        child.isSubroutineDIE() || child.getTag() == llvm::dwarf::DW_TAG_lexical_block;
    if (!is_code && child.getTag() != llvm::dwarf::DW_TAG_namespace) continue;
    const auto holds = [&](const llvm::DWARFAddressRange& range) {
      return range.LowPC <= address.Address && address.Address < range.HighPC &&
             (range.SectionIndex == address.SectionIndex ||
              range.SectionIndex == address.UndefSection);
    };
    if (is_code && llvm::none_of(llvm::expectedToOptional(child.getAddressRanges())
                                     .value_or(llvm::DWARFAddressRangesVector()),
                                 holds))
      continue;
    add_inlined_calls(child, address, chain, depth + 1);
    if (child.isSubroutineDIE()) chain.push_back(child);
    if (!chain.empty()) return;
  }
}

}  // namespace

SourceLines::SourceLines(const llvm::object::ObjectFile& object, std::string name)
    : object_(object), name_(std::move(name)) {}

SourceLines::~SourceLines() = default;

/// Lines are optional, so damaged debug information loses the lines but not the prediction.
template <class Lookup>
SourceLine SourceLines::unless_damaged(const Lookup& lookup) {
  if (is_damaged_) return {};
  try {
    const ThrowOnFatalError guard(name_ + ": damaged debug information");
    return lookup();
  } catch (const Failure& failure) {
    warn("{}; source lines are left out", failure.what());
    is_damaged_ = true;
    return {};
  }
}

bool SourceLines::open_unit(std::uint64_t address) {
  if (!dwarf_)
    dwarf_ =
        llvm::DWARFContext::create(object_, llvm::DWARFContext::ProcessDebugRelocations::Process,
                                   nullptr, "", llvm::consumeError, llvm::consumeError);
  llvm::DWARFCompileUnit* unit = dwarf_->getCompileUnitForCodeAddress(address);
  if (unit && std::exchange(unit_, unit) != unit) {
    if (!line_table_has_known_forms(*unit))
      fail("{}: damaged debug information: a line table has a malformed list of files", name_);
    table_ = dwarf_->getLineTableForUnit(unit);
    files_.clear();
  }
  return unit && table_;
}

const std::string& SourceLines::file_name(std::uint64_t index, Path path) {
  using Kind = llvm::DILineInfoSpecifier::FileLineInfoKind;
  const auto [file, is_new] = files_.try_emplace({index, path});
  if (is_new)
    table_->getFileNameByIndex(
        index, unit_->getCompilationDir(),
        path == Path::absolute ? Kind::AbsoluteFilePath : Kind::RelativeFilePath, file->second);
  return file->second;
}

SourceLine SourceLines::innermost(llvm::object::SectionedAddress address, Path path) {
  return unless_damaged([&]() -> SourceLine {
    const std::uint32_t index =
        open_unit(address.Address) ? table_->lookupAddress(address) : UINT32_MAX;
    if (index == UINT32_MAX || table_->Rows[index].Line == 0) return {};
    const llvm::DWARFDebugLine::Row& row = table_->Rows[index];
    const std::string& file = file_name(row.File, path);
    return file.empty() ? SourceLine() : SourceLine{file, row.Line, row.Discriminator};
  });
}

SourceLine SourceLines::users_own(llvm::object::SectionedAddress address) {
  SourceLine inner = innermost(address, Path::relative);
  if (inner.line == 0) return inner;
  inner.full_path = innermost(address, Path::absolute).file;
  if (!flow::is_library_source(inner.full_path)) return inner;
  return unless_damaged([&]() -> SourceLine {
    // Sections of an object file share addresses, so the function is looked up by its section too.
    llvm::SmallVector<llvm::DWARFDie> chain;
    if (object_.isRelocatableObject())
      add_inlined_calls(unit_->getUnitDIE(false), address, chain);
    else
      unit_->getInlinedChainForAddress(address.Address, chain);
    for (const llvm::DWARFDie& frame : chain) {
      std::uint32_t file = 0, line = 0, column = 0, discriminator = 0;
      frame.getCallerFrame(file, line, column, discriminator);
      if (line != 0 && !flow::is_library_source(file_name(file, Path::absolute)))
        return {file_name(file, Path::relative), line, 0, file_name(file, Path::absolute)};
    }
    return inner;
  });
}

}  // namespace cyclecast::input
