// Checks the header of a line table before LLVM parses it, since LLVM crashes on an unknown form.
#pragma once

namespace llvm {
class DWARFUnit;
}

namespace cyclecast::input {

/// Whether the unit's table lists its folders and files only in forms that DWARF allows there.
bool line_table_has_known_forms(llvm::DWARFUnit& unit);

}  // namespace cyclecast::input
