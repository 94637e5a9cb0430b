// `branches features`, `graph` and `predict`: what cyclecast sees in code, and what it expects.
#include <fmt/format.h>

#include "branch/training/evaluation.h"
#include "branch/training/program_graph.h"
#include "branch/training/sources.h"
#include "cyclecast/output_check.h"
#include "cyclecast/plugin_path.h"
#include "report/branches/branches.h"
#include "support/files.h"
#include "support/stored_file.h"
#include "train/branches.h"

namespace cyclecast::tools {
namespace {

using namespace branches;

struct CodeOptions {
  std::vector<std::string> paths;
  std::string features = "full";
  std::string output;
  std::string model;
  bool json = false;
  bool dot = false;
  bool executed = false;
  Compiler compiler{.plugin = [] { return plugin_path(); }};
};

void export_features(const CodeOptions& options) {
  BranchTable table =
      read_sources(options.paths, feature_set(options.features), {}, options.compiler);
  if (options.executed || !options.output.empty()) keep_records(table, &BranchRecord::was_executed);
  if (options.output.empty()) keep_records(table, &BranchRecord::is_branch);
  if (options.output.empty()) return report::print_csv(table);
  if (table.records.empty()) fail("no branch was executed, so there is no table to store");
  write_file_atomically(options.output, table_bytes(table));
}

void export_graph(const CodeOptions& options) {
  with_ir(options.paths.at(0), options.compiler, [&](const std::filesystem::path& file) {
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module = parse_module(file, context);
    (options.dot ? report::print_graph_dot : report::print_graph_json)(graph_of(*module));
  });
}

void predict(const CodeOptions& options, const Invocation& invocation) {
  const StoredModel model = load_model(options.model);
  invocation.require_kind(model.kind);
  const BranchPredictor predictor = model.predictor();
  BranchTable table = read_code(options.paths.at(0), options.compiler,
                                {.with_profile = true, .with_graph = is_graph_kind(model.kind)});
  keep_records(table, &BranchRecord::is_branch);
  select_features(table, model.features);
  const Predictions predictions = predict_all(table, predictor);
  Json list = Json::array();
  constexpr const char* row = "{:<28} {:>11} {:>7}  {:<6} {}\n";
  if (!options.json) fmt::print(row, "place", "probability", "LLVM", "source", "function");
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    const BranchRecord& record = table.records[i];
    const float probability =
        record.hinted ? predictions[i] : record.safeguards.apply(predictions[i]);
    const char* source = record.hinted ? "hint" : "model";
    const auto percent = [](float share) { return fmt::format("{:.1f}%", 100 * share); };
    const auto rounded = [](double share) { return std::round(share * 1e6) / 1e6; };
    if (options.json) {
      list.push_back({{"function", record.function},
                      {"file", record.file},
                      {"line", record.line},
                      {"column", record.column},
                      {"site", record.site},
                      {"probability", rounded(probability)},
                      {"llvm_probability", rounded(record.llvm_probability)},
                      {"source", source}});
      continue;
    }
    const std::string file = std::filesystem::path(record.file).filename();
    fmt::print(row,
               record.line ? fmt::format("{}:{}:{}", file, record.line, record.column)
                           : fmt::format("site {}", record.site),
               percent(probability), percent(record.llvm_probability), source, record.function);
  }
  if (options.json) fmt::print("{}\n", json_text(Json{{"branches", list}}, 1));
}

}  // namespace

void add_branches_features(CLI::App& group, const Invocation& invocation) {
  const auto options = std::make_shared<CodeOptions>();
  options->compiler.flags = invocation.compiler_flags;
  CLI::App& command = *group.add_subcommand("features", "Print each branch's features as CSV");
  command.add_option("PATH", options->paths, "C, C++, .ll or .bc files, collected folders, tables")
      ->required();
  add_feature_set_option(command, options->features);
  command.add_flag("--executed", options->executed, "Leave out branches that never ran");
  command.add_option("--table", options->output, "Store the executed branches as a table instead")
      ->type_name("FILE")
      ->check(output_of_kind({"a table of branches", is_table_file}));
  command.footer("Compiler flags follow --.\nExample: cyclecast branches features parser.c -- -DX");
  command.callback([options] { export_features(*options); });
}

void add_branches_graph(CLI::App& group, const Invocation& invocation) {
  const auto options = std::make_shared<CodeOptions>();
  options->compiler.flags = invocation.compiler_flags;
  CLI::App& command = *group.add_subcommand("graph", "Print the graph that the GNN reads");
  command.add_option("FILE", options->paths, "A C, C++, .ll or .bc file")->required()->expected(1);
  command.add_flag("--json", options->json, "Print JSON (the default)");
  command.add_flag("--dot", options->dot, "Print Graphviz's DOT")->excludes("--json");
  command.footer("Compiler flags follow --.\nExample: cyclecast branches graph sum.c --dot");
  command.callback([options] { export_graph(*options); });
}

void add_branches_predict(CLI::App& group, const Invocation& invocation) {
  const auto options = std::make_shared<CodeOptions>();
  options->compiler.flags = invocation.compiler_flags;
  CLI::App& command =
      *group.add_subcommand("predict", "List each branch with the probability that it is true");
  command.add_option("FILE", options->paths, "A C, C++, .ll or .bc file")->required()->expected(1);
  command.add_option("--model", options->model, "A model from `branches train`")->type_name("FILE");
  command.add_flag("--json", options->json, "Print JSON");
  command.footer("Compiler flags follow --.\nExample: cyclecast branches predict parser.c -- -DX");
  command.callback([options, invocation] { predict(*options, invocation); });
}

}  // namespace cyclecast::tools
