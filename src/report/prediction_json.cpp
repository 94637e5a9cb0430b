#include <fmt/core.h>

#include "report/predictions.h"
#include "report/regions.h"

namespace cyclecast::report {
namespace {

void add_explanation(const Explanation& explanation, Json& block) {
  for (const auto& [kind, cycles] : explanation.bounds)
    block["bounds"][to_string(kind)] = rounded(cycles);
  block["next_bound"] = {{"name", to_string(explanation.next_bound.kind)},
                         {"cycles", rounded(explanation.next_bound.cycles)}};
  block["advice"] = explanation.advice;
  block["contention"] = rounded(explanation.contention);
  block["losses"] = Json::object();
  for (const auto& [cause, cycles] : explanation.losses) block["losses"][cause] = rounded(cycles);
  block["parameters"] = Json::object();
  for (const auto& [name, value, layer] : explanation.parameters)
    block["parameters"][name] = {{"value", rounded(value)}, {"layer", to_string(layer)}};
  block["port_pressure"] = Json::object();
  for (const auto& [ports, cycles] : explanation.port_pressures)
    block["port_pressure"][ports] = rounded(cycles);
  for (const ExplainedInstruction& instruction : explanation.instructions)
    block["instructions"].push_back({{"offset", instruction.offset},
                                     {"text", instruction.text},
                                     {"form", instruction.form},
                                     {"micro_ops", rounded(instruction.micro_ops)},
                                     {"latency", rounded(instruction.latency)},
                                     {"ports", instruction.ports},
                                     {"layer", to_string(instruction.layer)},
                                     {"critical", instruction.is_critical},
                                     {"remarks", instruction.remarks}});
}

void add_source_lines(std::span<const flow::SourceLine> lines, Json& instructions) {
  for (std::size_t i = 0; i < std::min(lines.size(), instructions.size()); ++i) {
    if (lines[i].line == 0) continue;
    instructions[i]["file"] = lines[i].file;
    instructions[i]["line"] = lines[i].line;
  }
}

void add_timeline(const Timeline& timeline, const Explanation& explanation, Json& block) {
  block["timeline_pace"] = rounded(timeline.pace);
  if (!timeline.note.empty()) block["notes"].push_back(timeline.note);
  for (const TimelineRow& row : timeline.rows) {
    Json& line = block["timeline"].emplace_back(
        Json{{"iteration", row.iteration},
             {"instruction", row.instruction},
             {"text", explanation.instructions[row.instruction].text},
             {"issued", row.issued},
             {"started", row.started},
             {"finished", row.finished},
             {"retired", row.retired},
             {"ports", row.ports},
             {"wait", to_string(row.wait)}});
    if (row.wait == Wait::operand) line["producer"] = row.producer;
  }
}

Json block_json(const flow::Region& region, const Answer& answer, const Model& model) {
  Json block = {{"name", region.name}, {"hex", to_hex(region.bytes)}};
  if (const std::optional<Prediction>& prediction = answer.prediction) {
    block["mode"] = to_string(prediction->mode);
    block["cycles"] = rounded(prediction->cycles);
    block["method"] = method_name(answer.is_simulated);
    block["latency"] = rounded(prediction->latency);
    block["bottleneck"] = to_string(prediction->bottleneck);
    block["placeholder"] = prediction->has_placeholder;
  } else {
    block["mode"] = block["cycles"] = nullptr;
    block["error"] = answer.error;
  }
  block["cpu"] = model.cpu();
  add_place_and_notes(region, answer.notes, block);
  if (const std::optional<Explanation>& explanation = answer.explanation) {
    add_explanation(*explanation, block);
    add_source_lines(region.lines, block["instructions"]);
    if (explanation->timeline) add_timeline(*explanation->timeline, *explanation, block);
  }
  return block;
}

}  // namespace

void print_json(const Predictions& predictions, std::FILE* out) {
  std::string cpus;
  Json models;
  for (const Model& model : predictions.models) {
    cpus += (cpus.empty() ? "" : ",") + model.cpu();
    models.push_back({{"cpu", model.cpu()},
                      {"source", model.source()},
                      {"check", cost::ModelAccess::costs(model).identity.check},
                      {"note", model.note()}});
  }
  if (predictions.is_first)
    fmt::print(out, R"({{"cpu":{},"models":{},{}"blocks":[)", json_text(cpus), json_text(models),
               predictions.profile_unit.empty()
                   ? ""
                   : fmt::format(R"("share_of":"{}","events":{},)", predictions.profile_unit,
                                 json_text(predictions.profile_events)));
  // A block at a time: a large library has too many to hold as JSON.
  const char* separator = predictions.is_first ? "\n" : ",\n";
  for (const auto& [region, answers] : predictions.regions)
    for (std::size_t i = 0; i < answers.size(); ++i)
      fmt::print(out, "{}{}", std::exchange(separator, ",\n"),
                 json_text(block_json(region, answers[i], predictions.models[i])));
  if (predictions.is_last) fmt::print(out, "\n]}}\n");
}

}  // namespace cyclecast::report
