// The class Editor. Its calls are too short to be worth releasing the interpreter's lock, which
// also keeps two threads from editing at once.
#include <cyclecast/editor.hpp>

#include <algorithm>
#include <functional>

#include "bindings.h"
#include "predictor_pool.h"

namespace cyclecast::python {
namespace {

/// Decoded instructions cannot be turned back into bytes, so this keeps the bytes beside them.
class CodeEditor {
 public:
  CodeEditor(PredictorPool& pool, const Code& code, std::string_view mode)
      : pool_(pool), editor_(pool.model(), decode(code), mode_named(mode)) {
    const std::uint8_t* next = code.bytes.data();
    for (const Instruction& instruction : editor_.block()) {
      encodings_.emplace_back(next, next + length_of(instruction));
      next += length_of(instruction);
    }
  }

  void replace(std::ptrdiff_t index, const Code& code) {
    check(editor_.replace(index, decode_one(code)), code.bytes);
    Bytes old = std::exchange(encodings_[index], Bytes(code.bytes.begin(), code.bytes.end()));
    undo_ = [index, old](Encodings& list) { list[index] = old; };
  }

  void insert(std::ptrdiff_t index, const Code& code) {
    check(editor_.insert(index, decode_one(code)), code.bytes);
    encodings_.emplace(encodings_.begin() + index, code.bytes.begin(), code.bytes.end());
    undo_ = [index](Encodings& list) { list.erase(list.begin() + index); };
  }

  void erase(std::ptrdiff_t index) {
    check(editor_.erase(index));
    undo_ = [index, old = encodings_[index]](Encodings& list) {
      list.insert(list.begin() + index, old);
    };
    encodings_.erase(encodings_.begin() + index);
  }

  void swap_instructions(std::ptrdiff_t first, std::ptrdiff_t second) {
    check(editor_.swap(first, second));
    undo_ = [first, second](Encodings& list) { list[first].swap(list[second]); };
    undo_(encodings_);
  }

  void undo() {
    editor_.undo();
    if (undo_) std::exchange(undo_, nullptr)(encodings_);
  }

  float cost(float limit) {
    const Result<float> result = editor_.cost(limit);
    if (!result) throw Failure(describe(result.error(), code(), pool_.model()));
    return *result;
  }

  Bytes code() const {
    Bytes all;
    for (const Bytes& one : encodings_) all.insert(all.end(), one.begin(), one.end());
    return all;
  }

  std::size_t size() const { return encodings_.size(); }

 private:
  using Encodings = std::vector<Bytes>;

  std::vector<Instruction> decode(const Code& code) {
    std::vector<Instruction> block(std::min(code.bytes.size(), max_block_instructions));
    const Result<std::size_t> count =
        pool_.with_predictor([&](Predictor& one) { return one.decode(code.bytes, block); });
    if (!count) throw Failure(describe(count.error(), code.bytes, pool_.model()));
    block.resize(*count);
    return block;
  }

  Instruction decode_one(const Code& code) {
    const std::vector<Instruction> block = decode(code);
    if (block.size() != 1) fail("an edit takes one instruction, not {}", block.size());
    return block.front();
  }

  void check(Status status, ByteView instruction = {}) {
    undo_ = nullptr;
    if (status == Status::no_such_index)
      throw nb::index_error(fmt::format("the block has {} instructions", size()).c_str());
    if (status != Status::ok) throw Failure(describe({status}, instruction, pool_.model()));
  }

  PredictorPool& pool_;
  Editor editor_;
  Encodings encodings_;
  std::function<void(Encodings&)> undo_;
};

}  // namespace

void bind_editor(nb::module_& module) {
  nb::class_<CodeEditor>(module, "Editor",
                         "The search cost of a block that changes one instruction at a time.\n\n"
                         "An edit that raises an exception leaves the block as it was.")
      .def(nb::init<PredictorPool&, const Code&, std::string_view>(), "model"_a, "code"_a,
           nb::kw_only(), "mode"_a = "automatic", nb::keep_alive<1, 2>())
      .def("replace", &CodeEditor::replace, "index"_a, "instruction"_a)
      .def("insert", &CodeEditor::insert, "index"_a, "instruction"_a,
           "Inserts before that index, or at the end if the index is len(editor).")
      .def("erase", &CodeEditor::erase, "index"_a)
      .def("swap", &CodeEditor::swap_instructions, "first"_a, "second"_a)
      .def("undo", &CodeEditor::undo, "Undoes the last edit. There is one level of undo.")
      .def("cost", &CodeEditor::cost, "limit"_a.sig("...") = std::numeric_limits<float>::infinity(),
           "Returns the block's search cost or, if that is above the limit, any figure above it.")
      .def_prop_ro(
          "code",
          [](const CodeEditor& editor) {
            const Bytes code = editor.code();
            return nb::bytes(code.data(), code.size());
          },
          "The block as it is now. The distances of its jumps are not adjusted.")
      .def("__len__", &CodeEditor::size);
}

}  // namespace cyclecast::python
