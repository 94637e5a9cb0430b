// The words for the API's errors and enumerations.
#include <fmt/core.h>
#include <cyclecast/cyclecast.hpp>

#include "api/c_handles.h"
#include "cost/bounds/list.h"
#include "x86/forms.h"
#include "x86/newer_extensions.h"

namespace cyclecast {
namespace {

std::string describe_missing(ByteView instruction, const Model& model) {
  x86::Decoded decoded;
  std::string needs;
  if (ZYAN_SUCCESS(x86::decode_full(instruction, decoded))) needs = x86::needed_features(decoded);
  return fmt::format("{} does not have `{}`, which needs {}", model.cpu(),
                     x86::disassemble(instruction), needs.empty() ? "another model" : needs);
}

}  // namespace

std::string describe(const Error& error, std::span<const std::uint8_t> code, const Model& model) {
  const ByteView rest = code.subspan(std::min(error.offset, code.size()));
  const std::string bytes = to_hex(rest.first(std::min<std::size_t>(rest.size(), 15)));
  const auto at_offset = [&](const std::string& cause) {
    return fmt::format("byte offset {}: {}", error.offset, cause);
  };
  switch (error.status) {
    case Status::cut_off_instruction:
    case Status::invalid_instruction:
      return at_offset(fmt::format("{} ({})", to_string(error.status), bytes));
    case Status::extension_too_new:
      return at_offset(fmt::format("{} is newer than the extensions that cyclecast decodes ({})",
                                   x86::unsupported_extension(rest), bytes));
    case Status::missing_on_cpu: return at_offset(describe_missing(rest, model));
    case Status::block_too_long:
      return at_offset(
          fmt::format("the block is over the limit of {} instructions", max_block_instructions));
    default: return to_string(error.status);
  }
}

const char* to_string(Status status) noexcept {
  switch (status) {
    case Status::ok: return "no error";
    case Status::empty_block: return "there are no instructions";
    case Status::cut_off_instruction: return "the instruction is cut off";
    case Status::invalid_instruction: return "not a valid x86-64 instruction";
    case Status::extension_too_new: return "the instruction's extension is too new to decode";
    case Status::missing_on_cpu: return "the CPU does not have the instruction";
    case Status::block_too_long: return "the block is too long";
    case Status::null_argument: return null_argument;
    case Status::no_such_index: return "the block has no instruction at that index";
  }
  return "unknown error";
}

const char* to_string(Layer layer) noexcept {
  return layer == Layer::measured ? "measured" : layer == Layer::inferred ? "inferred" : "fitted";
}

const char* to_string(Wait wait) noexcept {
  switch (wait) {
    case Wait::nothing: break;
    case Wait::operand: return "operand";
    case Wait::load: return "load";
    case Wait::port: return "port";
    case Wait::store_forwarding: return "store forwarding";
  }
  return "nothing";
}

const char* to_string(Mode mode) noexcept {
  switch (mode) {
    case Mode::automatic: break;
    case Mode::unrolled: return "unrolled";
    case Mode::loop: return "loop";
    case Mode::call: return "call";
  }
  return "automatic";
}

const char* to_string(Bottleneck bottleneck) noexcept {
  const auto index = static_cast<std::size_t>(bottleneck);
  return index < cost::all_bounds.size() ? cost::all_bounds[index].name : "unknown";
}

}  // namespace cyclecast
