// The file is JSON with one line for each function. A block is an array rather than an object,
// since a large program has hundreds of thousands.
#include "program/recording/recording.h"

#include "program/recording/context_json.h"
#include "program/recording/json_numbers.h"
#include "support/stored_file.h"

namespace cyclecast::recording {
namespace {

constexpr StoredFormat recording_format{"cyclecast-recording", 2};

Json block_json(const flow::Block& block, const std::vector<flow::Edge>& leaving) {
  const auto whole = [](double count) { return static_cast<std::uint64_t>(count); };
  Json edges = Json::array(), calls = Json::array(), lines = Json::array();
  for (const flow::Edge& edge : leaving) edges.push_back({edge.target, whole(edge.count)});
  for (const flow::Call& call : block.calls)
    calls.push_back({call.instruction, *call.callee, whole(call.count)});
  for (const flow::PlacedInstruction& instruction : block.instructions) {
    lines.push_back(instruction.place.file);
    lines.push_back(instruction.place.line);
  }
  return Json::array({block.address, whole(block.count), to_hex(block.code), std::move(edges),
                      std::move(calls), std::move(lines), whole(block.string_elements)});
}

/// `code` must already have its source files, and the symbols of all its functions.
flow::Block read_block(const Json& json, const flow::Module& code) {
  const Json& lines = json.at(5);
  flow::Block block = flow::decode_block(whole_number(json.at(0)),
                                         from_hex(json.at(2).get_ref<const std::string&>()));
  if (block.instructions.empty() || block.instructions.back().end() != block.end())
    fail("the block at {:#x} is not whole instructions", block.address);
  block.count = whole_number(json.at(1));
  block.string_elements = whole_number(json.at(6));
  for (std::size_t i = 0; i < block.instructions.size(); ++i)
    block.instructions[i].place = {
        index_below(code.source_files.size(), lines.at(2 * i), "source file"),
        index_below(UINT32_MAX, lines.at(2 * i + 1), "line")};
  for (const Json& call : json.at(4)) {
    const std::uint32_t callee = index_below(code.functions.size(), call.at(1), "function");
    block.calls.push_back({index_below(block.instructions.size(), call.at(0), "instruction"),
                           code.functions[callee].symbol, callee, 1.0 * whole_number(call.at(2))});
  }
  return block;
}

void read_blocks(const Json& blocks, const flow::Module& code, flow::Function& function) {
  if (blocks.empty()) fail("{} has no blocks", function.symbol);
  function.graph = flow::Graph(blocks.size());
  for (flow::BlockIndex from = 0; from < blocks.size(); ++from) {
    function.blocks.push_back(read_block(blocks.at(from), code));
    for (const Json& edge : blocks.at(from).at(3))
      function.graph.add_edge(from, index_below(blocks.size(), edge.at(0), "block"),
                              whole_number(edge.at(1)));
  }
}

/// No instruction calls a thread's first function or a signal handler, so the runs of the first
/// block count too, unless a loop leads back to it.
void count_calls(std::vector<flow::Function>& functions) {
  for (const flow::Function& function : functions)
    for (const flow::Block& block : function.blocks)
      for (const flow::Call& call : block.calls) functions[*call.callee].calls += call.count;
  for (flow::Function& function : functions) {
    double entries = function.blocks[0].count;
    for (const flow::EdgeIndex& edge : function.graph.incoming(0))
      entries -= function.graph.count(edge);
    function.entry_count = function.calls = std::max({function.calls, entries, 1.0});
  }
}

/// Calls `read` on the member, and keeps the JSON library's own words from the user.
void read_member(const Json& file, const char* name, const auto& read) {
  if (!file.contains(name)) fail("it has no `{}`", name);
  try {
    read(file[name]);
  } catch (const Json::exception&) {
    fail("a part of its `{}` is missing or of the wrong type", name);
  }
}

template <class Value>
Value member(const Json& file, const char* name) {
  Value value{};
  read_member(file, name, [&](const Json& json) { json.get_to(value); });
  return value;
}

void read_functions(const Json& functions, std::span<const std::string> objects,
                    flow::Module& code) {
  if (functions.empty()) fail("it holds no code");
  for (const Json& json : functions) {
    flow::Function& function = code.functions.emplace_back();
    function.symbol = json.at("symbol");
    function.count_source = flow::CountSource::recording;
    function.object = objects[index_below(objects.size(), json.at("object"), "object")];
  }
  for (std::size_t i = 0; i < functions.size(); ++i)
    read_blocks(functions.at(i).at("blocks"), code, code.functions[i]);
  count_calls(code.functions);
}

void read_version_2(const Json& file, Recording& recording) {
  recording.exit_status = member<int>(file, "exit_status");
  recording.gaps = member<std::vector<std::string>>(file, "gaps");
  if (!std::ranges::equal(member<std::vector<std::string>>(file, "events"), event_names))
    fail("its `events` are not those of its version");
  read_member(file, "contexts",
              [&](const Json& json) { recording.contexts = read_contexts(json, recording.code); });
  read_member(file, "hidden_code", [&](const Json& list) {
    for (const Json& json : list) {
      HiddenCode& code = recording.hidden_code.emplace_back();
      code.object = json.at(0);
      code.symbol = json.at(1);
      code.extension = json.at(2);
      code.digest = whole_number(json.at(3));
    }
  });
}

Recording read_members(const Json& file) {
  using Texts = std::vector<std::string>;
  // GCC 12 frees a member twice if an initializer of this aggregate throws.
  Recording recording;
  recording.command = member<Texts>(file, "command");
  recording.unread_instructions = member<std::uint64_t>(file, "unread_instructions");
  flow::Module& code = recording.code;
  code.source_files = member<Texts>(file, "source_files");
  if (code.source_files.empty()) fail("its list of source files is empty");
  const Texts objects = member<Texts>(file, "objects");
  read_member(file, "functions", [&](const Json& json) { read_functions(json, objects, code); });
  if (file["version"] >= 2) read_version_2(file, recording);
  if (!recording.has_events())
    code.notes.emplace_back(
        "This recording is of version 1, which lacks cache misses, mispredictions, system calls "
        "and costs by caller. Record the run again to get them.");
  if (recording.unread_instructions > 0)
    code.notes.push_back(
        fmt::format("{} executed instructions could not be read, and are left out.",
                    recording.unread_instructions));
  return recording;
}

}  // namespace

bool is_recording(std::string_view contents) {
  // A tool that sorts the members can move the format away from the start.
  const std::size_t start = contents.find_first_not_of("\xef\xbb\xbf \t\r\n");
  return start != std::string_view::npos && contents[start] == '{' &&
         contents.find(recording_format.name) != std::string_view::npos;
}

Recording read_recording(std::string_view contents, const std::string& path) {
  Recording recording = read_stored(recording_format, contents, path, read_members);
  recording.code.name = path;
  return recording;
}

std::string recording_text(const Recording& recording) {
  Json functions = Json::array();
  std::vector<std::string> objects;
  for (const flow::Function& function : recording.code.functions) {
    if (objects.empty() || objects.back() != function.object) objects.push_back(function.object);
    Json json = {{"symbol", function.symbol}, {"object", objects.size() - 1}};
    Json& blocks = json["blocks"];
    for (flow::BlockIndex block = 0; block < function.blocks.size(); ++block)
      blocks.push_back(block_json(function.blocks[block], function.graph.edges(block)));
    functions.push_back(std::move(json));
  }
  Json hidden = Json::array();
  for (const HiddenCode& code : recording.hidden_code)
    hidden.push_back(Json::array({code.object, code.symbol, code.extension, code.digest}));
  Json body = {{"command", recording.command},
               {"exit_status", recording.exit_status},
               {"gaps", recording.gaps},
               {"objects", objects},
               {"source_files", recording.code.source_files},
               {"unread_instructions", recording.unread_instructions},
               {"events", event_names},
               {"hidden_code", std::move(hidden)},
               {"functions", nullptr},
               {"contexts", nullptr}};
  body["functions"] = std::move(functions);
  body["contexts"] = contexts_json(recording.contexts);
  return stored_text(recording_format, body);
}

std::vector<std::map<flow::BlockIndex, Events>> events_by_block(const Recording& recording) {
  std::vector<std::map<flow::BlockIndex, Events>> sums(recording.code.functions.size());
  for (const Context& context : recording.contexts)
    for (const auto& [block, events] : context.events) sums[context.function][block] += events;
  return sums;
}

}  // namespace cyclecast::recording
