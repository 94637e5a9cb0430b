#include "branch/training/extract.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/StructuralHash.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "branch/corpus/program_file.h"
#include "branch/counts.h"
#include "branch/repair/old_profile.h"
#include "branch/sites.h"
#include "branch/training/profile_counts.h"
#include "branch/training/program_graph.h"
#include "branch/weights.h"
#include "support/files.h"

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

BranchRecord record_of(const branch::DescribedSite& site, bool with_hints) {
  const std::optional<float> hint = with_hints ? hinted_probability(site) : std::nullopt;
  BranchRecord record{.llvm_probability = hint.value_or(site.llvm_probability),
                      .hinted = hint.has_value(),
                      .hard = site.hard,
                      .site_class = site.site_class,
                      .function = site.instruction.getFunction()->getName().str(),
                      .safeguards = site.safeguards};
  const auto* condition = dyn_cast<Instruction>(site.instruction.getOperand(0));
  const DILocation* place = site.instruction.getDebugLoc();
  if ((!place || place->getLine() == 0) && condition) place = condition->getDebugLoc();
  if (place) {
    record.file = place->getFilename();
    record.line = place->getLine();
    record.column = place->getColumn();
  }
  return record;
}

/// Adds how often the site went the way that one of its rows describes, and how often another.
void add_counts(const branch::DescribedSite& site, std::size_t row, ArrayRef<std::uint64_t> counts,
                BranchRecord& record) {
  for (const auto [outcome, count] : enumerate(counts)) {
    const bool left = site.targets.empty()
                          ? outcome == 0
                          : site.instruction.getSuccessor(outcome) == site.targets[row].block;
    (left ? record.left_count : record.right_count) += count;
  }
}

class ProgramReader {
 public:
  ProgramReader(const Program& program, Extraction extraction)
      : table_{.feature_names = branch::feature_names(), .programs = {program}},
        extraction_(extraction) {}

  /// A collected module that holds a profile gets its counts from that.
  void add(const fs::path& file, const std::vector<std::string>& count_files, bool is_collected) {
    LLVMContext context;
    const std::unique_ptr<Module> module = parse_module(file, context);
    Expected<branch::SiteCounts> counts =
        is_collected && repair::summary_of(*module)
            ? profile_counts_.take(*module)
            : branch::read_counts(*module, count_files, [](const std::string& path) {
                warn("{}: it is empty, and is skipped", path);
              });
    if (!counts) fail("{}", toString(counts.takeError()));
    const bool with_hints = extraction_.with_profile || !branch::has_profiling(*module);
    const ProgramGraph graph = extraction_.with_graph ? graph_of(*module) : ProgramGraph();
    const std::uint32_t first_node = graph_.tokens.size();
    append_graph(graph, graph_);

    const Function* current = nullptr;
    std::vector<std::size_t>* places = nullptr;
    std::size_t seen = 0;
    std::uint32_t number = 0;
    branch::describe_sites(*module, [&](const branch::DescribedSite& site) {
      const Function* function = site.instruction.getFunction();
      if (std::exchange(current, function) != function) {
        places = &records_of(*function);
        seen = 0;
      }
      for (std::size_t row = 0; row < site.row_count(); ++row, ++seen) {
        if (seen == places->size()) {
          places->push_back(table_.records.size());
          BranchRecord& record = table_.records.emplace_back(record_of(site, with_hints));
          record.site = number;
          record.node = first_node + graph.node_of.lookup(&site.instruction);
          append_range(table_.values, site.row(row));
        }
        add_counts(site, row, (*counts)[&site.instruction], table_.records[(*places)[seen]]);
      }
      ++number;
    });
  }

  BranchTable finish() && {
    table_.programs[0].branches = program_sizes(table_)[0];
    table_.programs[0].saved_counts = profile_counts_.saved_counts();
    if (extraction_.with_graph)
      table_.programs[0].graph = std::make_shared<learn::Graph>(std::move(graph_));
    return std::move(table_);
  }

 private:
  /// Those that an earlier copy of the function has added.
  std::vector<std::size_t>& records_of(const Function& function) {
    const auto [entry, is_new] =
        functions_.try_emplace({function.getNameOrAsOperand(), StructuralHash(function),
                                count_if(function, branch::conditional_branch)});
    if (is_new) table_.programs[0].instructions += function.getInstructionCount();
    return entry->second;
  }

  BranchTable table_;
  Extraction extraction_;
  ProfileCounts profile_counts_;
  learn::Graph graph_;
  std::map<std::tuple<std::string, std::uint64_t, std::size_t>, std::vector<std::size_t>>
      functions_;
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

std::unique_ptr<Module> parse_module(const fs::path& file, LLVMContext& context) {
  // Left on, the parser ends the process when a module with debug information is invalid.
  [[maybe_unused]] static const bool upgrade_disabled =
      !cl::getRegisteredOptions()["disable-auto-upgrade-debug-info"]->addOccurrence(0, "", "true");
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

BranchTable read_module(const fs::path& file, Extraction extraction) {
  ProgramReader reader({.name = file.stem(), .family = file}, extraction);
  reader.add(file, {}, /*is_collected=*/false);
  return std::move(reader).finish();
}

std::map<fs::path, std::vector<std::string>> collected_modules(const fs::path& folder) {
  std::map<fs::path, std::vector<std::string>> modules;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == ".bc") modules[file];
    if (file.extension() == ".counts")
      modules[folder / (file.stem().stem() += ".bc")].push_back(file);
  }
  return modules;
}

BranchTable read_collected(const fs::path& folder, Extraction extraction) {
  const auto modules = collected_modules(folder);
  Program program = program_in(folder);
  for (const auto& [file, counts] : modules)
    program.inputs = std::max<std::uint64_t>(program.inputs, counts.size());
  ProgramReader reader(program, extraction);
  for (const auto& [file, counts] : modules) reader.add(file, counts, /*is_collected=*/true);
  return std::move(reader).finish();
}

}  // namespace cyclecast::branches
