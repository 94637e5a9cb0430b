// Checksums guard these files, and would turn nearly every mutation away at the door. So the input
// is also taken as what lies behind them.
#include <llvm/AsmParser/Parser.h>
#include <llvm/Support/SourceMgr.h>
#include <zstd.h>

#include "branch/counts.h"
#include "branch/training/learner.h"
#include "fuzz/readers.h"

namespace cyclecast::fuzz {
namespace {

void read_model(std::string_view contents) { branches::load_model(file_with(contents)); }

/// The first byte names the kind of model.
void use_payload(std::string_view contents) {
  const std::vector<std::string> kinds = {"boosted", "knn", "svm"};
  if (contents.empty()) return;
  const auto names = branches::feature_set("paper");
  branches::BranchTable table{.feature_names = {names.begin(), names.end()}};
  table.records.resize(1);
  table.values.resize(names.size(), contents.size());
  const branches::Kind& kind =
      *branches::find_kind(kinds[static_cast<std::uint8_t>(contents[0]) % kinds.size()]);
  require(kind.load(contents.substr(1), names.size())(table).size() == 1);
}

void read_table(std::string_view contents) {
  std::string packed(ZSTD_compressBound(contents.size()), 0);
  packed.resize(ZSTD_compress(packed.data(), packed.size(), contents.data(), contents.size(), 1));
  const branches::BranchTable table = branches::read_table(file_with(packed));
  require(branches::program_sizes(table).size() == table.programs.size());
}

void read_counts(std::string_view contents) {
  static llvm::LLVMContext context;
  llvm::SMDiagnostic unused;
  static const std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(
      "define i8 @f(i1 %c) { %x = select i1 %c, i8 1, i8 2  ret i8 %x }", unused, context);
  llvm::consumeError(
      branch::read_counts(*module, {file_with(contents)}, [](const std::string&) {}).takeError());
}

}  // namespace

void branch_files(std::string_view contents) {
  for (Reader* reader : {read_model, use_payload, read_table, read_counts})
    accepts(*reader, contents);
}

}  // namespace cyclecast::fuzz
