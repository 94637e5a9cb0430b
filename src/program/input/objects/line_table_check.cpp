#include "program/input/objects/line_table_check.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/DebugInfo/DWARF/DWARFFormValue.h>

namespace cyclecast::input {
namespace {

/// These are the forms of section 6.2.4.1 of DWARF 5, and the one that dwz writes.
bool is_allowed_in_line_table(std::uint64_t form) {
  using namespace llvm::dwarf;
  return llvm::is_contained<std::uint64_t>(
      {DW_FORM_string, DW_FORM_line_strp, DW_FORM_strp, DW_FORM_strp_sup, DW_FORM_GNU_strp_alt,
       DW_FORM_strx, DW_FORM_strx1, DW_FORM_strx2, DW_FORM_strx3, DW_FORM_strx4, DW_FORM_udata,
       DW_FORM_data1, DW_FORM_data2, DW_FORM_data4, DW_FORM_data8, DW_FORM_data16, DW_FORM_block},
      form);
}

/// Moves the offset past a list of folders or of files, which starts with the forms of its columns.
bool skip_list(const llvm::DWARFDataExtractor& data, std::uint64_t& offset,
               llvm::dwarf::FormParams sizes) {
  std::vector<llvm::dwarf::Form> columns(data.getU8(&offset));
  for (llvm::dwarf::Form& column : columns) {
    data.getULEB128(&offset);  // This says what the column means.
    const std::uint64_t form = data.getULEB128(&offset);
    if (!is_allowed_in_line_table(form)) return false;
    column = static_cast<llvm::dwarf::Form>(form);
  }
  const std::uint64_t rows = data.getULEB128(&offset);
  if (rows > data.size()) return false;
  for (std::uint64_t row = 0; row < rows; ++row)
    for (const llvm::dwarf::Form column : columns)
      if (!data.isValidOffset(offset) ||
          !llvm::DWARFFormValue::skipValue(column, data, &offset, sizes))
        return false;
  return true;
}

}  // namespace

bool line_table_has_known_forms(llvm::DWARFUnit& unit) {
  const auto start =
      llvm::dwarf::toSectionOffset(unit.getUnitDIE().find(llvm::dwarf::DW_AT_stmt_list));
  if (!start) return true;
  const llvm::DWARFDataExtractor data(unit.getContext().getDWARFObj(), unit.getLineSection(),
                                      /*IsLittleEndian=*/true, unit.getAddressByteSize());
  std::uint64_t offset = *start + unit.getLineTableOffset();
  llvm::dwarf::FormParams sizes = unit.getFormParams();
  sizes.Format = data.getInitialLength(&offset).second;
  sizes.Version = data.getU16(&offset);
  if (sizes.Version < 5) return true;  // Older tables name no forms.

  // Two sizes, the header's length and five settings come before the number of opcodes.
  offset += 2 + sizes.getDwarfOffsetByteSize() + 5;
  const unsigned first_special_opcode = data.getU8(&offset);
  offset += std::max(first_special_opcode, 1U) - 1;
  if (!skip_list(data, offset, sizes)) return false;
  return skip_list(data, offset, sizes);
}

}  // namespace cyclecast::input
