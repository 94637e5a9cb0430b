#include "calibration/sequences/sequence_set.h"
#include "cost/model/cpu_list.h"
#include "cyclecast/front_end.h"
#include "cyclecast/output_check.h"
#include "cyclecast/subcommands.h"
#include "support/error.h"
#include "x86/host.h"

namespace cyclecast::tools {
namespace {

using training::Labels;
using training::quick_rows_per_length;

constexpr std::size_t most_rows = 1'000'000'000;

struct GenerateOptions {
  training::SequenceSet set;
  std::size_t per_length = 0;
  bool quick = false;
  std::string labels;
  std::string values = "standard";
  std::string shard = "1/1";
  double patience_seconds = 4;
  std::string output;
};

training::SequenceSet chosen_set(const GenerateOptions& options) {
  training::SequenceSet set = options.set;
  if (set.min_length > set.max_length) throw UsageFailure("--min-length is above --max-length");
  if (const std::size_t each = options.quick ? quick_rows_per_length : options.per_length)
    set.count = each * (set.max_length - set.min_length + 1);
  if (set.count > most_rows) throw UsageFailure(fmt::format("at most {} rows", most_rows));
  const Shard shard = parse_shard(options.shard);
  set.shard = shard.index;
  set.shards = shard.count;

  if (!options.labels.empty())
    set.labels = options.labels == "measure" ? Labels::measure : Labels::llvm_mca;
  set.random_values = options.values == "random";
  set.patience = std::chrono::milliseconds(std::llround(1000 * options.patience_seconds));
  if (set.random_values && set.labels != Labels::measure)
    throw UsageFailure("--values random needs --label measure");

  const cost::Cpu cpu = cost::find_cpu(set.cpu);
  const bool on_host = cpu.canonical_name == cost::find_cpu("native").canonical_name;
  if (!on_host && set.labels == Labels::measure)
    throw UsageFailure(
        fmt::format("only this CPU can be measured; for {} use --label llvm-mca", cpu.name));
  set.cpu = cpu.name;
  set.features = on_host ? x86::host().features : cpu.features();
  return set;
}

void generate(const GenerateOptions& options) {
  const training::SequenceSet set = chosen_set(options);
  const training::SequenceTotals totals = options.output.empty() || options.output == "/dev/stdout"
                                              ? training::print_sequences(set, stdout)
                                              : training::write_sequences(set, options.output);
  if (totals.noisy > 0)
    warn("the machine was noisy: {} of {} labels are not clean; try a larger --patience",
         totals.noisy, totals.rows);
  if (totals.unlabelled > 0)
    warn("{} of {} rows have no label; the error column says why", totals.unlabelled, totals.rows);
}

}  // namespace

void add_generate(CLI::App& blocks) {
  const auto options = std::make_shared<GenerateOptions>();
  training::SequenceSet& set = options->set;
  CLI::App& command = *blocks.add_subcommand("generate", "Make random sequences, and label them");
  command.option_defaults()->always_capture_default();
  const CLI::Range rows(std::size_t{1}, most_rows);
  CLI::Option* count =
      command.add_option("-n,--count", set.count, "Total number of sequences")->check(rows);
  CLI::Option* each =
      command.add_option("--per-length", options->per_length, "Number of sequences of each length")
          ->check(rows)
          ->default_str("")
          ->excludes(count);
  command
      .add_flag("--quick", options->quick,
                fmt::format("The same as --per-length {}", quick_rows_per_length))
      ->excludes(count, each);
  command.add_option("--min-length", set.min_length, "Fewest instructions in a sequence")
      ->check(CLI::Range(1, 4000));
  command.add_option("--max-length", set.max_length, "Most instructions in a sequence")
      ->check(CLI::Range(1, 4000));
  command.add_option("--seed", set.seed, "The same seed gives the same sequences");
  command.add_flag("--memory", set.memory, "Include loads and stores");
  command.add_option("--mcpu", set.cpu, "Use this CPU's instructions (default: the host's)")
      ->type_name("CPU");
  command.add_option("--label", options->labels, "Where each sequence's cycles come from")
      ->check(CLI::IsMember({"measure", "llvm-mca"}));
  command.add_option("--values", options->values, "What the registers hold when timing starts")
      ->check(CLI::IsMember({"standard", "random"}));
  command.add_option("--processes", set.processes, "Processes that time each sequence")
      ->check(CLI::Range(1, 100));
  command.add_option("--rounds", set.rounds, "Timings in each process")->check(CLI::Range(1, 100));
  command
      .add_option("--patience", options->patience_seconds,
                  "Seconds to wait for a noisy machine, for every 2,000 rows")
      ->check(CLI::Range(0.0, 86400.0));
  command.add_option("--shard", options->shard, "Make only part I of N")->type_name("I/N");
  command.add_option("-o,--output", options->output, "Write this file; an interrupted run resumes")
      ->type_name("FILE")
      ->transform([](const std::string& path) { return path == "-" ? "/dev/stdout" : path; })
      ->check(output_of_kind(kind_with_format("a table of blocks", "cyclecast-blocks")));
  command.footer(
      "Examples:\n"
      "  cyclecast blocks generate --count 100 --memory | cyclecast measure --batch -\n"
      "  cyclecast blocks generate --quick --label measure --values random --output data.csv\n"
      "  cyclecast blocks generate --label llvm-mca --mcpu skylake --shard 1/2 --output part1.csv");
  command.callback([options] { generate(*options); });
}

}  // namespace cyclecast::tools
