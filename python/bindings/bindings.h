// What the files of the Python module share.
#pragma once

#include <fmt/format.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>
#include <cyclecast/cyclecast.hpp>

#include "support/error.h"
#include "support/hex.h"

namespace cyclecast::python {

namespace nb = nanobind;
using namespace nb::literals;

/// Machine code from any object with a buffer. It is held as `bytes`, which no other thread can
/// change while the interpreter's lock is released.
struct Code {
  nb::object owner;
  ByteView bytes;

  /// The result has no owner if the object has no buffer.
  static Code from(nb::handle object) noexcept {
    if (!PyObject_CheckBuffer(object.ptr())) return {};
    auto copy = nb::steal<nb::bytes>(PyBytes_FromObject(object.ptr()));
    if (!copy.is_valid()) {
      PyErr_Clear();
      return {};
    }
    return {copy, {static_cast<const std::uint8_t*>(copy.data()), copy.size()}};
  }
};

/// An explanation, plus the extra data that its text and HTML page show.
struct ExplainedBlock : Explanation {
  Model model;
};

/// A message becomes a Failure, which Python sees as cyclecast.Error.
template <class Value>
Value value_of(const Result<Value, std::string>& result) {
  if (!result) throw Failure(result.error());
  return *result;
}

inline Mode mode_named(std::string_view name) {
  for (const Mode mode : {Mode::automatic, Mode::loop, Mode::call, Mode::unrolled})
    if (name == to_string(mode)) return mode;
  fail("the mode must be 'automatic', 'loop', 'call' or 'unrolled', not '{}'", name);
}

/// Prints as a call with these attributes, as a data class does.
template <class Class>
void show_attributes(Class& bound_class, std::vector<const char*> names) {
  bound_class.def("__repr__", [names = std::move(names)](nb::handle self) {
    std::vector<std::string> parts;
    for (const char* name : names) {
      const nb::object value = self.attr(name);
      parts.push_back(nb::isinstance<nb::float_>(value)
                          ? fmt::format("{}={:.2f}", name, nb::cast<double>(value))
                          : fmt::format("{}={}", name, nb::repr(value).c_str()));
    }
    return fmt::format("{}({})", nb::cast<std::string>(self.type().attr("__name__")),
                       fmt::join(parts, ", "));
  });
}

void bind_results(nb::module_& module);
void bind_instruction(nb::module_& module);
void bind_model(nb::module_& module);
void bind_editor(nb::module_& module);
void bind_lab(nb::module_& module);

}  // namespace cyclecast::python

template <>
struct nanobind::detail::type_caster<cyclecast::python::Code> {
  NB_TYPE_CASTER(cyclecast::python::Code, const_name("bytes | bytearray | memoryview"))

  bool from_python(handle object, uint8_t, cleanup_list*) noexcept {
    value = cyclecast::python::Code::from(object);
    return value.owner.is_valid();
  }
};
