#include "branch/model.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

#include <bit>
#include <cstring>

#include "support/embedded_file.h"

namespace cyclecast {
std::span<const EmbeddedFile> branch_models();
}

namespace cyclecast::branch {
namespace {

using namespace llvm;

constexpr const char* format_name = "cyclecast-branch-model";
constexpr int format_version = 3;
/// A model without saved counts is written in this version, which older releases can read.
constexpr int version_without_saved_counts = 2;

/// The roots follow this, and the nodes follow them.
struct TreeHeader {
  std::uint32_t logistic, roots, nodes;
};
static_assert(std::endian::native == std::endian::little && sizeof(trees::Node) == 12,
              "the stored layout is the one in memory");

std::string checksum(std::string_view payload) { return utohexstr(xxh3_64bits(payload)); }

Error damaged(const Twine& cause) { return createStringError("damaged branch model: " + cause); }

Expected<std::vector<std::uint16_t>> find_features(FeatureNames names, FeatureNames all) {
  StringMap<std::uint16_t> known;
  for (const auto& [index, name] : enumerate(all)) known[name] = index;
  std::vector<std::uint16_t> places;
  for (const std::string& name : names) {
    if (!known.contains(name))
      return createStringError("the model needs the feature '" + name +
                               "', which this cyclecast lacks; upgrade, or train it again");
    places.push_back(known[name]);
  }
  return places;
}

std::string bytes_of(const trees::Ensemble& ensemble) {
  const TreeHeader header{ensemble.logistic, static_cast<std::uint32_t>(ensemble.roots.size()),
                          static_cast<std::uint32_t>(ensemble.nodes.size())};
  std::string bytes;
  for (const auto part : {as_bytes(std::span<const TreeHeader>(&header, 1)),
                          as_bytes(std::span(ensemble.roots)), as_bytes(std::span(ensemble.nodes))})
    bytes.append(reinterpret_cast<const char*>(part.data()), part.size());
  return bytes;
}

TreeHeader header_of(std::string_view bytes) {
  TreeHeader header{};
  bytes.copy(reinterpret_cast<char*>(&header), sizeof header);
  return header;
}

std::size_t size_of(const TreeHeader& header) {
  return sizeof header + header.roots * sizeof(std::uint32_t) + header.nodes * sizeof(trees::Node);
}

/// Its nodes are made to read the given places of a row.
Expected<trees::Ensemble> read_ensemble(std::string_view bytes,
                                        const std::vector<std::uint16_t>& places) {
  const TreeHeader header = header_of(bytes);
  if (bytes.size() != size_of(header)) return damaged("its size is wrong");
  trees::Ensemble ensemble{.nodes = std::vector<trees::Node>(header.nodes),
                           .roots = std::vector<std::uint32_t>(header.roots),
                           .logistic = header.logistic != 0};
  const std::size_t root_bytes = header.roots * sizeof(std::uint32_t);
  bytes.copy(reinterpret_cast<char*>(ensemble.roots.data()), root_bytes, sizeof header);
  bytes.copy(reinterpret_cast<char*>(ensemble.nodes.data()), bytes.size(),
             sizeof header + root_bytes);
  if (!trees::is_sound(ensemble, places.size())) return damaged("a tree is malformed");
  for (trees::Node& node : ensemble.nodes) node.feature = places[node.feature];
  return ensemble;
}

}  // namespace

std::string model_bytes(const ModelFile& model, json::Value training, FeatureNames known) {
  json::Array names;
  for (const std::uint16_t feature : model.features) names.push_back(known[feature]);
  const std::string body = std::string(model.payload).append(model.saved_counts);
  std::string bytes;
  raw_string_ostream stream(bytes);
  json::OStream header(stream);
  header.object([&] {
    header.attribute("format", format_name);
    header.attribute("version",
                     model.saved_counts.empty() ? version_without_saved_counts : format_version);
    header.attribute("written_by", "cyclecast " CYCLECAST_VERSION);
    header.attribute("kind", model.kind);
    header.attribute("checksum", checksum(body));
    if (!model.saved_counts.empty())
      header.attribute("saved_counts_bytes", model.saved_counts.size());
    header.attribute("training", training);
    header.attribute("features", std::move(names));
  });
  stream << '\n' << body;
  return bytes;
}

Expected<ModelFile> parse_model(std::string_view bytes, FeatureNames known) {
  const auto [line, payload] = StringRef(bytes).split('\n');
  // LLVM's parser recurses, so it must not meet nesting without end.
  constexpr std::size_t most_brackets = 256;
  std::optional<json::Value> parsed;
  if (line.count('[') + line.count('{') < most_brackets)
    parsed = expectedToOptional(json::parse(line));
  const json::Object* header = parsed ? parsed->getAsObject() : nullptr;
  if (!header || header->getString("format") != format_name)
    return createStringError("not a cyclecast branch model, or a damaged one");
  if (const auto version = header->getInteger("version"); version > format_version)
    return createStringError("format version " + Twine(*version) +
                             " is newer than this cyclecast reads; upgrade cyclecast");

  const std::uint64_t saved_bytes = header->getInteger("saved_counts_bytes").value_or(0);
  if (saved_bytes > payload.size()) return damaged("its size is wrong");
  ModelFile model{.payload = payload.drop_back(saved_bytes),
                  .saved_counts = payload.take_back(saved_bytes)};
  std::vector<std::string> names;
  json::Path::Root root;
  json::ObjectMapper mapper(*parsed, root);
  if (int version = 0; !mapper.map("version", version) || !mapper.map("kind", model.kind) ||
                       !mapper.map("features", names))
    return damaged(toString(root.getError()));
  const bool is_embedded = bytes.data() == embedded_model().data();
  if (!is_embedded && header->getString("checksum") != checksum(payload))
    return damaged("its checksum is wrong");
  if (Error error = find_features(names, known).moveInto(model.features)) return error;
  return model;
}

std::string_view embedded_model() { return branch_models().front().contents; }

std::string tree_payload(const TreeModel& model) {
  return bytes_of(model.direction) + (model.when_hot.roots.empty() ? "" : bytes_of(model.when_hot));
}

Expected<TreeModel> trees_of(const ModelFile& file, bool when_hot_suffices) {
  if (!is_contained({"boosted", "forest", "tree"}, file.kind))
    return createStringError("a model of kind '" + file.kind +
                             "' is not made of trees; use boosted, forest or tree");
  const std::string_view first = file.payload.substr(0, size_of(header_of(file.payload)));
  const std::string_view second = file.payload.substr(first.size());
  TreeModel model;
  if (second.empty() || !when_hot_suffices)
    if (Error error = read_ensemble(first, file.features).moveInto(model.direction)) return error;
  if (!second.empty())
    if (Error error = read_ensemble(second, file.features).moveInto(model.when_hot)) return error;
  return model;
}

}  // namespace cyclecast::branch
