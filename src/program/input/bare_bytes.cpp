#include "program/input/bare_bytes.h"

#include "support/error.h"

namespace cyclecast::input {
namespace {

class BareOrigin : public Origin {
 public:
  BareOrigin(Bytes bytes, std::string name) : bytes_(std::move(bytes)), name_(std::move(name)) {}

  ByteView bytes() const { return bytes_; }
  std::string place(std::size_t offset) const override {
    return fmt::format("byte offset {}", offset);
  }
  std::string message(std::size_t offset, std::string_view cause) const override {
    return fmt::format("{}: {}: {}", name_, place(offset), cause);
  }
  SourceLine source_line(std::size_t /*offset*/) const override { return {}; }
  std::string_view destination(std::size_t /*offset*/) const override { return ""; }
  std::optional<std::size_t> offset_of(std::uint64_t /*address*/) const override {
    return std::nullopt;
  }

 private:
  Bytes bytes_;
  std::string name_;
};

}  // namespace

Program bare_program(Bytes bytes, const std::string& file) {
  if (bytes.empty()) fail("{}: no instructions", file);
  auto origin = std::make_unique<BareOrigin>(std::move(bytes), file);
  Program program;
  program.push_back({.bytes = origin->bytes(), .origin = std::move(origin), .is_bare = true});
  return program;
}

}  // namespace cyclecast::input
