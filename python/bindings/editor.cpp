// What the class Editor calls. That is too short to be worth releasing the interpreter's lock,
// which also keeps two threads from editing at once.
#include "exported.h"

#include <cyclecast/editor.hpp>

#include <algorithm>
#include <functional>

#include "predictor_pool.h"

namespace cyclecast::python {
namespace {

/// Decoded instructions cannot be turned back into bytes, so this keeps the bytes beside them.
class CodeEditor {
 public:
  CodeEditor(PredictorPool& pool, const Code& code, Mode mode)
      : pool_(pool), editor_(pool.model(), decode(code), mode) {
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

  float cost(double limit) {
    const Result<float> result = editor_.cost(static_cast<float>(limit));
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
      raise(PyExc_IndexError, fmt::format("the block has {} instructions", size()));
    if (status != Status::ok) throw Failure(describe({status}, instruction, pool_.model()));
  }

  PredictorPool& pool_;
  Editor editor_;
  Encodings encodings_;
  std::function<void(Encodings&)> undo_;
};

std::unique_ptr<CodeEditor> new_editor(PredictorPool* pool, const Code& code, Mode mode) {
  return std::make_unique<CodeEditor>(*pool, code, mode);
}

template <auto Method, class... Parameters>
auto on_editor(CodeEditor* editor, Parameters... arguments) {
  return (editor->*Method)(arguments...);
}

}  // namespace

Functions editor_functions() {
  using Index = std::ptrdiff_t;
  return {exported<new_editor>("new_editor"),
          exported<&on_editor<&CodeEditor::replace, Index, const Code&>>("replace"),
          exported<&on_editor<&CodeEditor::insert, Index, const Code&>>("insert"),
          exported<&on_editor<&CodeEditor::erase, Index>>("erase"),
          exported<&on_editor<&CodeEditor::swap_instructions, Index, Index>>("swap"),
          exported<&on_editor<&CodeEditor::undo>>("undo"),
          exported<&on_editor<&CodeEditor::cost, double>>("cost"),
          exported<&on_editor<&CodeEditor::code>>("code"),
          exported<&on_editor<&CodeEditor::size>>("size")};
}

}  // namespace cyclecast::python
