// InstLatx64 names a row like "{VEX} VPSUBD xmm1, xmm1, xmm2". A form can have several rows: with
// equal registers and with different ones, or with different values to divide. Rows that mix two
// instructions are read only for the way out of the vector registers and back.
#include <algorithm>
#include <cmath>
#include <map>
#include <regex>

#include "support/error.h"
#include "tables/measured/readers.h"
#include "tables/measured/rows.h"

namespace cyclecast::tables {
namespace {

struct Row {
  std::optional<float> latency;
  std::optional<float> throughput;
  bool has_distinct_registers;
  bool chains_upper_half;
};

/// A row with a shorter latency has no chain, and shows its throughput twice.
constexpr float least_chain = 0.6;

using Rewrites = std::vector<std::pair<std::regex, const char*>>;

Rewrites compile(std::initializer_list<std::pair<const char*, const char*>> rules) {
  Rewrites rewrites;
  for (const auto& [pattern, replacement] : rules) rewrites.emplace_back(pattern, replacement);
  return rewrites;
}

std::string rewrite(std::string text, const Rewrites& rewrites) {
  for (const auto& [pattern, replacement] : rewrites)
    text = std::regex_replace(text, pattern, replacement);
  return text;
}

/// Spells the title as the catalogue does, if it is a single instruction.
std::string plain_title(const std::string& title) {
  static const Rewrites of_any = compile({{R"(^\{evex\} )", "evex "},
                                          {R"(^\{\w+\} )", ""},
                                          {R"(^((?:i?div|i?mul) r\d+)l? [^,]*$)", "$1"},
                                          {R"( ?\+ ?kmov\w$|<,\w+>)", ""},
                                          {R"(\br\d_)", "r"},
                                          {R"(\b([xyz]?mm|k)\d\b)", "$1"},
                                          {R"(\b([xyz])m\b)", "$1mm"},
                                          {R"(\b(im8|i8)\b)", "imm8"},
                                          {R"(\br8l\b)", "r8"},
                                          {"^setc ", "setb "},
                                          {R"( \{)", "{"},
                                          {R"(\[([xyz])m(32|64)\])", "m[$1mm]"},
                                          {R"(\[m(?:em)?(\d*)\])", "m$1"}});
  static const Rewrites of_lea = compile({{R"( ?([+*]) ?)", "$1"},
                                          {R"(\[r(64)?)", "[b"},
                                          {R"(\+r(64)?)", "+i"},
                                          {R"(\*\d)", "*s"},
                                          {R"(disp\d+)", "d"}});
  const std::string plain = rewrite(title, of_any);
  return plain.starts_with("lea ") ? rewrite(plain, of_lea) : plain;
}

std::optional<x86::FormId> form_of(const std::string& title) {
  static const std::regex parts(R"(((?:evex |lock )?\w+) ?(.*))");
  const std::string plain = plain_title(title);
  std::smatch match;
  if (!std::regex_match(plain, match, parts)) return std::nullopt;
  Words operands = split(match[2].str(), ',');
  if (const auto form = find_nearly(match[1], operands)) return form;
  // Some titles have an operand too many or too few, or leave out the immediate.
  if (operands.size() < 2 || !operands[1].ends_with("mm")) return std::nullopt;
  Words with_immediate = operands;
  with_immediate.emplace_back("imm8");
  Words longer = operands;
  longer.insert(longer.begin() + 1, operands[1]);
  operands.erase(operands.begin() + 1);
  for (const Words& other : {with_immediate, longer, operands})
    if (const auto form = find_nearly(match[1], other)) return form;
  return std::nullopt;
}

/// Independent copies of it are not, if each reads what the last one wrote in a fixed place.
bool chains_by_itself(const Sample& sample) {
  const x86::LocationSet flags =
      x86::set_of(x86::location::carry) | x86::set_of(x86::location::overflow);
  return (sample.instruction.read & sample.instruction.written & flags) != 0 ||
         std::ranges::any_of(sample.decoded.operands(), [](const ZydisDecodedOperand& operand) {
           return operand.type == ZYDIS_OPERAND_TYPE_REGISTER &&
                  operand.reg.value != ZYDIS_REGISTER_RFLAGS &&
                  operand.visibility != ZYDIS_OPERAND_VISIBILITY_EXPLICIT &&
                  operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE && operand.size <= 64 &&
                  operand.reg.value != ZYDIS_REGISTER_RSP;
         });
}

Measurement measurement_of(const Sample& sample, std::vector<Row> rows) {
  // With equal registers these are idioms, which do not show what the form costs.
  if (sample.is_like(
          {"xor", "pxor", "sub", "psub", "andn", "pandn", "pcmpgt", "pcmpeq", "cmp", "xchg"})) {
    const bool has_better = std::ranges::any_of(rows, &Row::has_distinct_registers);
    std::erase_if(rows, [&](const Row& row) {
      return !row.has_distinct_registers && (has_better || row.latency.value_or(1) < least_chain ||
                                             row.throughput.value_or(1) < 0.2F);
    });
  }
  Measurement measurement;
  std::vector<float> chains;
  for (const Row& row : rows) {
    if (row.latency.value_or(0) >= least_chain && row.chains_upper_half)
      measurement.second_chain = std::round(*row.latency);
    else if (row.latency.value_or(0) >= least_chain)
      chains.push_back(std::round(*row.latency));
    // `sbb r, r` breaks the chain through its register, but not that through the carry.
    const bool is_chained = chains_by_itself(sample) && !sample.is_like({"div", "idiv"}) &&
                            (row.latency >= least_chain || sample.is_like({"sbb"})) &&
                            row.latency && row.throughput >= 0.7F * *row.latency;
    if (row.throughput && !is_chained)
      measurement.throughput =
          std::min(measurement.throughput.value_or(*row.throughput), *row.throughput);
  }
  // A division has a row for each size of its operands, and the middle one is used for all.
  std::ranges::sort(chains);
  if (!chains.empty()) measurement.chain = chains[(chains.size() - 1) / 2];
  return measurement;
}

void add_round_trips(const std::vector<Words>& rows, const Samples& samples,
                     Measurements& measurements) {
  static const std::regex pair(R"((?:\{\w+\} )?v?(\w+)[^+]*\+ ?v?(\w+).*)");
  std::map<std::string, float, std::less<>> round_trips;
  std::smatch match;
  for (const Words& row : rows)
    if (const std::optional<float> cycles = number_in(row[2]);
        cycles && row[1].find('[') == std::string::npos && std::regex_match(row[1], match, pair))
      for (const int part : {1, 2}) round_trips.try_emplace(match[part], std::round(*cycles));
  for (std::size_t form = 0; form < samples.size(); ++form) {
    const Sample& sample = samples[form];
    const auto found = round_trips.find(sample.mnemonic());
    if (measurements[form] && found != round_trips.end() &&
        (sample.leaves_vectors() || sample.enters_vectors()))
      measurements[form]->round_trip = found->second;
  }
}

}  // namespace

Measurements read_instlatx64(const std::string& path, const Samples& samples) {
  static const std::regex second_register(R"(\br2_|mm2\b|\bk2\b)");
  static const std::regex upper_half(R"(mul r\d+ \(?[re]?dx)");
  const std::vector<Words> rows = read_rows(path, 4);
  std::map<x86::FormId, std::vector<Row>> rows_of_forms;
  for (const Words& row : rows)
    if (const std::optional<x86::FormId> form = form_of(row[1]))
      rows_of_forms[*form].push_back({number_in(row[2]), number_in(row[3]),
                                      std::regex_search(row[1], second_register),
                                      std::regex_search(row[1], upper_half)});
  if (rows_of_forms.empty()) fail("{}: no row is an instruction as InstLatx64 names them", path);

  Measurements measurements(samples.size());
  for (const auto& [form, its_rows] : rows_of_forms)
    if (const Measurement found = measurement_of(samples[form], its_rows);
        found.chain || found.throughput)
      measurements[form] = found;
  add_round_trips(rows, samples, measurements);
  return measurements;
}

}  // namespace cyclecast::tables
