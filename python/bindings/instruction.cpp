// effects(), and the classes that it returns. A set of bits becomes a list of names.
#include <cyclecast/instruction.hpp>

#include "bindings.h"

namespace cyclecast::python {
namespace {

using Names = std::vector<const char*>;

auto register_names_in(RegisterSet Effects::* member) {
  return [member](const Effects& effects) {
    Names names;
    for (int number = 0; number < static_cast<int>(Register::none); ++number)
      if (effects.*member & set_of(Register(number))) names.push_back(to_string(Register(number)));
    return names;
  };
}

auto flag_names_in(FlagSet Effects::* member) {
  return [member](const Effects& effects) {
    Names names;
    for (const auto& [bit, name] : {std::pair(flag::carry, "cf"),
                                    {flag::parity, "pf"},
                                    {flag::adjust, "af"},
                                    {flag::zero, "zf"},
                                    {flag::sign, "sf"},
                                    {flag::direction, "df"},
                                    {flag::overflow, "of"}})
      if (effects.*member & bit) names.push_back(name);
    return names;
  };
}

auto register_in(Register MemoryAccess::* member) {
  return [member](const MemoryAccess& access) -> std::optional<std::string> {
    if (access.*member == Register::none) return std::nullopt;
    return to_string(access.*member);
  };
}

std::vector<Effects> effects_of_each(const Code& code) {
  std::vector<Effects> all;
  for (std::size_t offset = 0; offset < code.bytes.size(); offset += all.back().length) {
    const Result<Effects> effects = effects_of(code.bytes.subspan(offset));
    if (!effects) fail("byte offset {}: {}", offset, to_string(effects.error().status));
    all.push_back(*effects);
  }
  return all;
}

}  // namespace

void bind_instruction(nb::module_& module) {
  show_attributes(
      nb::class_<MemoryAccess>(module, "MemoryAccess",
                               "The address is segment + base + index * scale + displacement.")
          .def_prop_ro("segment", register_in(&MemoryAccess::segment), "'fs', 'gs' or None.")
          .def_prop_ro("base", register_in(&MemoryAccess::base))
          .def_prop_ro("index", register_in(&MemoryAccess::index))
          .def_ro("scale", &MemoryAccess::scale)
          .def_ro("displacement", &MemoryAccess::displacement)
          .def_ro("size", &MemoryAccess::size,
                  "In bytes, or 0 if the address alone does not say what is touched.")
          .def_ro("is_read", &MemoryAccess::is_read)
          .def_ro("is_written", &MemoryAccess::is_written),
      {"base", "index", "scale", "displacement", "size", "is_read", "is_written"});
  show_attributes(
      nb::class_<Effects>(module, "Effects",
                          "What an instruction reads and writes. Registers are whole, as 'rax' or\n"
                          "'zmm0'. What is written only in part or only sometimes is also read.")
          .def_ro("form", &Effects::form, "What models call it, such as 'imul r64, r64'.")
          .def_ro("length", &Effects::length, "In bytes.")
          .def_prop_ro("registers_read", register_names_in(&Effects::registers_read))
          .def_prop_ro("registers_written", register_names_in(&Effects::registers_written))
          .def_prop_ro("flags_read", flag_names_in(&Effects::flags_read), "Such as 'cf' and 'zf'.")
          .def_prop_ro("flags_written", flag_names_in(&Effects::flags_written))
          .def_prop_ro("flags_undefined", flag_names_in(&Effects::flags_undefined),
                       "Those written with a value that differs between CPUs.")
          .def_prop_ro("memory",
                       [](const Effects& effects) {
                         return std::vector(effects.memory().begin(), effects.memory().end());
                       }),
      {"form", "registers_read", "registers_written", "flags_read", "flags_written", "memory"});
  module.def("effects", &effects_of_each, "code"_a,
             "Returns the form of each instruction of the code, and what it reads and writes.");
}

}  // namespace cyclecast::python
