// Values on their way between Python and C++. An argument is read by the overload of `read` for its
// type, and a result is made by that of `to_python`.
#pragma once

#include "object.h"

#include <fmt/core.h>
#include <cyclecast/cyclecast.hpp>
#include <cyclecast/instruction.hpp>
#include <cyclecast/lab.hpp>

#include <concepts>
#include <optional>
#include <typeinfo>
#include <vector>

#include "support/error.h"
#include "support/hex.h"

namespace cyclecast::python {

/// Machine code from any object with a buffer. It is held as `bytes`, which no other thread can
/// change while the interpreter's lock is released.
struct Code {
  Object owner;
  ByteView bytes;
};

void read(PyObject* object, bool& value);
void read(PyObject* object, double& value);
void read(PyObject* object, std::ptrdiff_t& value);
void read(PyObject* object, std::size_t& value);
void read(PyObject* object, std::string& value);
void read(PyObject* object, Mode& value);
void read(PyObject* object, Code& value);
void read(PyObject* iterable, std::vector<Code>& values);
void read(PyObject* iterable, std::vector<std::string>& values);

/// Python holds a C++ object as a capsule, which is named after its type.
template <class Class>
void read(PyObject* capsule, Class*& value) {
  value = static_cast<Class*>(PyCapsule_GetPointer(capsule, typeid(Class).name()));
  if (!value) throw Raised();
}

template <class Class>
Object to_python(std::unique_ptr<Class> value) {
  Object capsule = own(PyCapsule_New(value.get(), typeid(Class).name(), [](PyObject* self) {
    delete static_cast<Class*>(PyCapsule_GetPointer(self, typeid(Class).name()));
  }));
  value.release();  // NOLINT(bugprone-unused-return-value)
  return capsule;
}

inline Object to_python(Object object) { return object; }
inline Object to_python(std::nullopt_t) { return own(Py_NewRef(Py_None)); }
inline Object to_python(std::string_view text) { return text_object(text); }
Object to_python(const Bytes& bytes);

template <class Number>
  requires std::is_arithmetic_v<Number>
Object to_python(Number value) {
  if constexpr (std::same_as<Number, bool>)
    return own(PyBool_FromLong(value));
  else if constexpr (std::floating_point<Number>)
    return own(PyFloat_FromDouble(value));
  else
    return own(PyLong_FromLongLong(static_cast<long long>(value)));
}

// Each of these becomes the class of the same name in cyclecast._results.
Object to_python(const Prediction& prediction);
Object to_python(const Bound& bound);
Object to_python(const Loss& loss);
Object to_python(const PortPressure& pressure);
Object to_python(const ExplainedInstruction& line);
Object to_python(const TimelineRow& row);
Object to_python(const Timeline& timeline);
Object to_python(const MemoryAccess& access);
Object to_python(const Effects& effects);
Object to_python(const Measurement& timed);
Object to_python(const Explanation& explanation, const Model& model);

template <class Value>
Object to_python(const std::optional<Value>& value) {
  return value ? to_python(*value) : to_python(std::nullopt);
}

template <class Value>
Object to_python(const std::vector<Value>& values) {
  Object list = own(PyList_New(0));
  for (const Value& value : values)
    if (PyList_Append(list.get(), to_python(value).get()) != 0) throw Raised();
  return list;
}

/// A message becomes a Failure, which Python sees as cyclecast.Error.
template <class Value>
Value value_of(const Result<Value, std::string>& result) {
  if (!result) throw Failure(result.error());
  return *result;
}

}  // namespace cyclecast::python
