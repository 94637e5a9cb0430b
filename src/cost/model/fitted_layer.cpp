#include "cost/model/fitted_layer.h"

#include <bit>

namespace cyclecast::cost {
namespace {

using Weights = std::array<float, sizeof(Network) / sizeof(float)>;

Network network_of(const Json& numbers) {
  constexpr float most_weight = 1000;
  const auto weights = numbers.get<Weights>();
  if (numbers.size() != weights.size() ||
      std::ranges::any_of(weights, [](float weight) { return std::abs(weight) > most_weight; }))
    fail("the contention weights are out of range");
  return std::bit_cast<Network>(weights);
}

Contention contention_of(const Json& json) {
  // Version 1 of the model file has only the weights.
  if (json.is_array()) return {network_of(json), Contention::View::port_sets, true, true};
  const Contention::View view =
      json.at("sees_port_sets") ? Contention::View::port_sets : Contention::View::work;
  return {network_of(json.at("weights")), view, json.at("unrolled"), json.at("loops")};
}

Json contention_json(const Contention& contention) {
  Json json = {{"sees_port_sets", contention.view == Contention::View::port_sets},
               {"unrolled", contention.covers_unrolled},
               {"loops", contention.covers_loops}};
  for (const float weight : std::bit_cast<Weights>(contention.network))
    json["weights"].push_back(json_number(weight));
  return json;
}

const char* list_name(Layer layer) {
  return layer == Layer::measured ? "measured_parameters" : "fitted_parameters";
}

}  // namespace

Json fitted_layer_json(const CpuModel& cpu, const Parameters* start) {
  Json json = {{"parameters", Json::object()}};
  for (const ParameterInfo& info : all_parameters())
    if (!start || start->*info.member != cpu.parameters.*info.member)
      json["parameters"][std::string(info.name)] = json_number(cpu.parameters.*info.member);
  for (const auto& [name, layer] : cpu.parameter_layers)
    if (layer != Layer::inferred) json[list_name(layer)].push_back(name);
  if (cpu.contention) json["contention"] = contention_json(*cpu.contention);
  return json;
}

void read_fitted_layer(const Json& json, CpuModel& cpu) {
  const Json& parameters = json.at("parameters");
  for (const ParameterInfo& info : all_parameters()) {
    const float value = parameters.value(std::string(info.name), cpu.parameters.*info.member);
    if (value < info.least || value > info.most) fail("{} is out of range: {}", info.name, value);
    cpu.parameters.*info.member = value;
  }
  for (const Layer layer : {Layer::measured, Layer::fitted})
    for (const std::string& name : json.value(list_name(layer), std::vector<std::string>()))
      cpu.parameter_layers[name] = layer;
  if (json.contains("contention")) cpu.contention = contention_of(json["contention"]);
}

}  // namespace cyclecast::cost
