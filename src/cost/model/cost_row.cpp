#include "cost/model/cost_row.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/fields.h"

namespace cyclecast::cost {
namespace {

constexpr std::string_view idiom_letters = "-bzma";
constexpr std::string_view domain_letters = "-ifa";
/// The letters of the layers, in their order, and then a placeholder's. Version 1 had only the last
/// two.
constexpr std::string_view layer_letters = "mi-?";
constexpr char measured_ports_letter = 'p';
constexpr float most_cycles = 100'000;

template <class Number>
bool read_number(std::string_view text, Number& value) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end();
}

bool read_difference(std::string_view text, float& value) {
  return read_number(text, value) && std::abs(value) <= most_cycles;
}

bool read_cycles(std::string_view text, float& value) {
  return read_difference(text, value) && value >= 0;
}

template <class Enum>
bool read_letter(char letter, std::string_view letters, Enum& value) {
  const std::size_t index = letters.find(letter);
  if (index != std::string_view::npos) value = static_cast<Enum>(index);
  return index != std::string_view::npos;
}

/// Reads "4", or "4,0,2" for a second source that takes two cycles longer.
bool read_latencies(std::string_view text, FormCost& cost) {
  if (!read_cycles(take_field(text, ','), cost.latency)) return false;
  for (float& delay : cost.source_delays)
    if (!text.empty() && !(read_difference(take_field(text, ','), delay) && delay >= -cost.latency))
      return false;
  return text.empty();
}

bool read_letters(std::string_view letters, FormCost& cost) {
  cost.has_measured_ports = letters.size() == 4 && letters.back() == measured_ports_letter;
  if (letters.size() != 3U + cost.has_measured_ports) return false;
  cost.is_placeholder = letters[2] == layer_letters.back();
  return read_letter(letters[0], idiom_letters, cost.idiom) &&
         read_letter(letters[1], domain_letters, cost.domain) &&
         (cost.is_placeholder || read_letter(letters[2], layer_letters, cost.layer));
}

}  // namespace

std::string uses_text(const PortUses& uses) {
  std::string text;
  for (const auto& [group, cycles] : uses)
    if (cycles != 0) text += fmt::format("{}{}:{}", text.empty() ? "" : " ", group, cycles);
  return text;
}

std::optional<PortUses> parse_uses(std::string_view text, std::size_t group_count) {
  PortUses uses{};
  for (PortUse& use : uses)
    if (!text.empty() &&
        !(read_number(take_field(text, ':'), use.group) && use.group < group_count &&
          read_difference(take_field(text, ' '), use.cycles)))
      return std::nullopt;
  return text.empty() ? std::optional(uses) : std::nullopt;
}

std::string cost_text(const FormCost& cost) {
  const bool has_delays = cost.source_delays != FormCost().source_delays;
  const std::string uses = uses_text(cost.uses);
  return fmt::format(
      "{} {}{} {} {} {} {}{}{}{}{}{}", cost.micro_ops, cost.latency,
      has_delays ? fmt::format(",{}", fmt::join(cost.source_delays, ",")) : "",
      cost.destination_latency < 0 ? "-" : fmt::format("{}", cost.destination_latency),
      cost.second_result_latency, cost.load_latency, idiom_letters[static_cast<int>(cost.idiom)],
      domain_letters[static_cast<int>(cost.domain)],
      cost.is_placeholder ? layer_letters.back() : layer_letters[static_cast<int>(cost.layer)],
      std::string(cost.has_measured_ports, measured_ports_letter), uses.empty() ? "" : " ", uses);
}

std::optional<FormCost> parse_cost(std::string_view text, std::size_t group_count) {
  const auto next = [&] { return take_field(text, ' '); };
  FormCost cost;
  if (!read_cycles(next(), cost.micro_ops) || cost.micro_ops < 1 || !read_latencies(next(), cost))
    return std::nullopt;
  const std::string_view destination = next();
  if ((destination != "-" && !read_cycles(destination, cost.destination_latency)) ||
      !read_difference(next(), cost.second_result_latency) ||
      cost.second_result_latency < -cost.latency || !read_cycles(next(), cost.load_latency) ||
      !read_letters(next(), cost))
    return std::nullopt;
  const std::optional<PortUses> uses = parse_uses(text, group_count);
  if (!uses || std::ranges::any_of(*uses, [](const PortUse& use) { return use.cycles < 0; }))
    return std::nullopt;
  cost.uses = *uses;
  return cost;
}

}  // namespace cyclecast::cost
