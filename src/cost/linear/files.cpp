#include "cost/linear/files.h"

#include <algorithm>
#include <cmath>

#include "support/stored_file.h"
#include "x86/forms.h"

namespace cyclecast::cost::linear {
namespace {

constexpr StoredFormat format{"cyclecast-linear-model", 1};
constexpr std::array<std::string_view, 5> extra_names = {"none", "pairs", "height",
                                                         "weighted-height", "path-counts"};
/// Small enough that no block's sum overflows.
constexpr float largest_number = 1e12F;

float number_in(const Json& value) {
  if (!(std::abs(value.get<double>()) < largest_number)) fail("{} is out of range", value.dump());
  return value;
}

std::size_t index_in(const Json& value, std::size_t limit) {
  if (!value.is_number_unsigned() || value >= limit)
    fail("index {:.40} is out of range", value.dump());
  return value;
}

Json shared_members(const CostModel& model, const Vocabulary& vocabulary, float fallback,
                    const Provenance& provenance) {
  Json file = {{"cpu", model.identity.cpu},
               {"source", model.identity.source},
               {"made", Json::object()},
               {"fallback", json_number(fallback)}};
  for (const auto& [name, value] : provenance) file["made"][name] = value;
  for (const x86::FormId form : vocabulary.forms())
    file["forms"].push_back(x86::forms()[form].name);
  return file;
}

Vocabulary vocabulary_in(const Json& file) {
  Vocabulary vocabulary;
  for (const Json& name : file.at("forms")) {
    const std::optional<x86::FormId> form = x86::find_form(name.get<std::string>());
    if (!form) fail("there is no form {:.80}", name.dump());
    if (vocabulary.number_of(*form) != Vocabulary::unseen) fail("{} comes twice", name.dump());
    vocabulary.add(*form);
  }
  return vocabulary;
}

std::shared_ptr<CostModel> linear_model_in(const Json& file) {
  auto model = std::make_shared<LinearModel>();
  model->fallback = number_in(file.at("fallback"));
  model->takes_maximum = file.at("maximum");
  Features& features = model->features = {.vocabulary = vocabulary_in(file)};
  const auto* const extra = std::ranges::find(extra_names, file.at("extra").get<std::string>());
  if (extra == extra_names.end()) fail("unknown features {:.40}", file.at("extra").dump());
  features.extra = static_cast<Extra>(extra - extra_names.begin());
  features.edges = file.at("false_edges") ? Edges::all : Edges::true_only;
  features.carried = file.at("carried");
  if (features.extra == Extra::pairs && features.vocabulary.size() > most_paired_forms)
    fail("it has pairs of over {} forms", most_paired_forms);

  if (features.weighs_paths()) {
    features.path_weights.assign(x86::forms().size(), model->fallback);
    for (const x86::FormId form : features.vocabulary.forms())
      features.path_weights[form] =
          number_in(file.at("path_weights").at(features.vocabulary.number_of(form)));
  }
  model->coefficients.resize(features.size());
  const Json& indices = file.at("features");
  const Json& values = file.at("coefficients");
  if (indices.size() != values.size()) fail("its features and coefficients differ in number");
  for (std::size_t place = 0; place < indices.size(); ++place)
    model->coefficients[index_in(indices.at(place), features.size())] = number_in(values.at(place));
  return model;
}

std::shared_ptr<CostModel> support_vector_model_in(const Json& file) {
  Vocabulary vocabulary = vocabulary_in(file);
  std::vector<SupportVectorModel::Vector> vectors;
  for (const Json& entry : file.at("support_vectors")) {
    vectors.push_back({number_in(entry.at("coefficient"))});
    for (const Json& form : entry.at("forms"))
      vectors.back().forms.push_back(index_in(form, vocabulary.size()));
  }
  const float gamma = number_in(file.at("gamma"));
  if (gamma <= 0) fail("gamma is not positive");
  if (vectors.size() > max_support_vectors) fail("it has over {} vectors", max_support_vectors);
  auto model =
      std::make_shared<SupportVectorModel>(std::move(vocabulary), std::move(vectors), gamma);
  model->bias = number_in(file.at("bias"));
  model->fallback = number_in(file.at("fallback"));
  return model;
}

}  // namespace

std::string model_text(const LinearModel& model, const Provenance& provenance) {
  const Features& features = model.features;
  Json file = shared_members(model, features.vocabulary, model.fallback, provenance);
  file.update({{"extra", extra_names[static_cast<std::size_t>(features.extra)]},
               {"false_edges", features.edges == Edges::all},
               {"carried", features.carried},
               {"maximum", model.takes_maximum}});
  if (features.weighs_paths())
    for (const x86::FormId form : features.vocabulary.forms())
      file["path_weights"].push_back(json_number(features.path_weights[form]));
  Json indices = Json::array();
  Json values = Json::array();
  for (std::size_t feature = 0; feature < features.size(); ++feature) {
    if (model.coefficients[feature] == 0) continue;
    indices.push_back(feature);
    values.push_back(json_number(model.coefficients[feature]));
  }
  file["features"] = std::move(indices);
  file["coefficients"] = std::move(values);
  return stored_text(format, file);
}

std::string model_text(const SupportVectorModel& model, const Provenance& provenance) {
  Json file = shared_members(model, model.vocabulary(), model.fallback, provenance);
  file["gamma"] = json_number(model.gamma());
  file["bias"] = json_number(model.bias);
  Json& vectors = file["support_vectors"] = Json::array();
  for (const auto& [coefficient, forms] : model.vectors())
    vectors.push_back({{"coefficient", json_number(coefficient)}, {"forms", forms}});
  return stored_text(format, file);
}

bool is_linear_model(std::string_view text) {
  return !is_cpu_model(text) && text.find(format.name) != std::string_view::npos;
}

std::shared_ptr<const CostModel> parse_linear_model(std::string_view text, std::string_view path) {
  return read_stored(format, text, path, [](const Json& file) {
    const std::shared_ptr<CostModel> model =
        file.contains("support_vectors") ? support_vector_model_in(file) : linear_model_in(file);
    model->identity = {file.at("cpu"), file.at("source")};
    return model;
  });
}

}  // namespace cyclecast::cost::linear
