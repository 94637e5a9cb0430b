// From IR and counts to rows of a table.
#pragma once

#include <llvm/IR/Module.h>

#include <filesystem>
#include <map>

#include "branch/training/table.h"

namespace cyclecast::branches {

/// A .ll or .bc file, with the locals of its `optnone` functions made values. Throws Failure.
std::unique_ptr<llvm::Module> parse_module(const std::filesystem::path& file,
                                           llvm::LLVMContext& context);

struct Extraction {
  bool with_profile = false;  ///< Weights from a profile count as hints.
  bool with_graph = false;
};

/// Every site of a .ll or .bc file, without counts. Throws Failure.
BranchTable read_module(const std::filesystem::path& file, Extraction extraction);

/// Each module in a folder that `flags --collect` filled, with the files of its counts.
std::map<std::filesystem::path, std::vector<std::string>> collected_modules(
    const std::filesystem::path& folder);

/// Every site in a folder that `flags --collect` filled, as one program. A function that several
/// modules hold, such as an inline one, appears once with its counts added up. Throws Failure.
BranchTable read_collected(const std::filesystem::path& folder, Extraction extraction);

}  // namespace cyclecast::branches
