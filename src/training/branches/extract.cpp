#include "training/branches/extract.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/StructuralHash.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <cstring>
#include <map>

#include "branch/counters.h"
#include "branch/sites.h"
#include "branch/weights.h"
#include "support/files.h"
#include "training/corpus/program_file.h"

namespace cyclecast::branches {
namespace {

namespace fs = std::filesystem;
using namespace llvm;

/// Brings a function that was compiled at -O0 close to what the plugin sees at -O2.
void promote_locals(Function& function) {
  SmallVector<AllocaInst*> locals;
  for (Instruction& instruction : function.front())
    if (auto* local = dyn_cast<AllocaInst>(&instruction); local && isAllocaPromotable(local))
      locals.push_back(local);
  DominatorTree dominators(function);
  PromoteMemToReg(locals, dominators);
}

std::unique_ptr<Module> parse_module(const fs::path& file, LLVMContext& context) {
  // Left on, the parser ends the process when a module with debug information is invalid.
  static const bool upgrade_disabled =
      !cl::getRegisteredOptions()["disable-auto-upgrade-debug-info"]->addOccurrence(0, "", "true");
  static_cast<void>(upgrade_disabled);
  std::string text = read_file(file);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  SMDiagnostic fault;
  std::unique_ptr<Module> module = parseIR({text, file.native()}, fault, context);
  if (!module)
    fail("{}{}: {}", file.string(),
         fault.getLineNo() > 0 ? fmt::format(":{}", fault.getLineNo()) : "",
         fault.getMessage().str());
  std::string faults;
  if (raw_string_ostream stream(faults); verifyModule(*module, &stream))
    fail("{}: invalid IR: {}", file.string(), faults.substr(0, faults.find('\n')));
  for (Function& function : *module)
    if (function.hasOptNone() && !function.empty()) promote_locals(function);
  return module;
}

/// The sum of the files, after their signatures: a count for each outcome of each site.
std::vector<std::uint64_t> read_counts(const std::vector<fs::path>& files, std::size_t outcomes) {
  std::vector<std::uint64_t> sum(outcomes), words(1 + outcomes);
  for (const fs::path& file : files) {
    const std::string bytes = read_file(file);
    bytes.copy(reinterpret_cast<char*>(words.data()), words.size() * 8);
    if (bytes.size() != words.size() * 8 || words[0] != branch::counts_signature)
      fail(
          "{}: damaged counts, or those of a newer cyclecast; delete them and run the program "
          "again",
          file.string());
    for (std::size_t i = 0; i < outcomes; ++i) sum[i] += words[1 + i];
  }
  return sum;
}

BranchRecord record_of(const branch::DescribedBranch& branch, bool with_hints) {
  const std::optional<float> hint = with_hints ? hinted_probability(branch) : std::nullopt;
  BranchRecord record{.llvm_probability = hint.value_or(branch.llvm_probability),
                      .hinted = hint.has_value(),
                      .hard = branch.hard,
                      .function = branch.instruction.getFunction()->getName().str(),
                      .safeguards = branch.safeguards};
  const auto* condition = dyn_cast<Instruction>(branch.instruction.getCondition());
  const DILocation* place = branch.instruction.getDebugLoc();
  if ((!place || place->getLine() == 0) && condition) place = condition->getDebugLoc();
  if (place) {
    record.file = place->getFilename();
    record.line = place->getLine();
    record.column = place->getColumn();
  }
  return record;
}

class ProgramReader {
 public:
  explicit ProgramReader(const Program& program)
      : table_{.feature_names = branch::feature_names(), .programs = {program}} {}

  void add(const fs::path& file, const std::vector<fs::path>& count_files, bool with_profile) {
    LLVMContext context;
    const std::unique_ptr<Module> module = parse_module(file, context);
    DenseMap<const Instruction*, std::pair<std::uint32_t, std::size_t>> numbers;
    std::size_t outcomes = 0;
    for (const Instruction* site : branch::sites_of(*module)) {
      numbers.try_emplace(site, numbers.size(), outcomes);
      outcomes += branch::outcome_count(*site);
    }
    const std::vector<std::uint64_t> counts = read_counts(count_files, outcomes);
    const bool with_hints = with_profile || !branch::has_profiling(*module);

    const Function* current = nullptr;
    std::size_t row = 0;
    branch::describe_branches(*module, [&](const branch::DescribedBranch& branch) {
      const Function* function = branch.instruction.getFunction();
      if (std::exchange(current, function) != function) row = first_row_of(*function);
      const auto [site, counter] = numbers[&branch.instruction];
      if (row == table_.records.size()) {
        table_.records.push_back(record_of(branch, with_hints));
        table_.records.back().site = site;
        table_.values.insert(table_.values.end(), branch.features.begin(), branch.features.end());
      }
      table_.records[row].left_count += counts[counter];
      table_.records[row++].right_count += counts[counter + 1];
    });
  }

  BranchTable finish() && {
    table_.programs[0].branches = table_.records.size();
    return std::move(table_);
  }

 private:
  std::size_t first_row_of(const Function& function) {
    const std::string name = function.getNameOrAsOperand();
    const auto [entry, is_new] = first_rows_.try_emplace(
        {name, StructuralHash(function), count_if(function, branch::conditional_branch)},
        table_.records.size());
    if (is_new) table_.programs[0].instructions += function.getInstructionCount();
    return entry->second;
  }

  BranchTable table_;
  std::map<std::tuple<std::string, std::uint64_t, std::size_t>, std::size_t> first_rows_;
};

Program program_in(const fs::path& folder) {
  const fs::path absolute = fs::canonical(folder), file = folder / corpus::program_file_name;
  if (!fs::exists(file)) return {.name = absolute.filename(), .family = absolute};
  return read_stored(corpus::program_format, read_file(file), file.string(), [&](const Json& json) {
    return Program{.name = absolute.filename(),
                   .family = json.at("family"),
                   .package = json.value("package", ""),
                   .area = json.value("area", ""),
                   .language = json.value("language", "")};
  });
}

}  // namespace

BranchTable read_module(const fs::path& file, bool with_profile) {
  ProgramReader reader({.name = file.stem(), .family = file});
  reader.add(file, {}, with_profile);
  return std::move(reader).finish();
}

BranchTable read_collected(const fs::path& folder) {
  // HASH.bc has its counts in HASH.counts, and in any HASH.LABEL.counts that were set aside.
  std::map<fs::path, std::vector<fs::path>> modules;
  Program program = program_in(folder);
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == ".bc") modules[file];
    if (file.extension() != ".counts") continue;
    std::vector<fs::path>& counts = modules[folder / (file.stem().stem() += ".bc")];
    counts.push_back(file);
    program.inputs = std::max<std::uint64_t>(program.inputs, counts.size());
  }
  ProgramReader reader(program);
  for (const auto& [file, counts] : modules) reader.add(file, counts, false);
  return std::move(reader).finish();
}

}  // namespace cyclecast::branches
