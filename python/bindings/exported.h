// Makes a plain C++ function callable from Python. Names, defaults and documentation are left to
// the Python code that calls it.
#pragma once

#include "convert.h"

#include <tuple>

namespace cyclecast::python {

using Functions = std::vector<PyMethodDef>;

Functions model_functions();
Functions editor_functions();
Functions lab_functions();
Functions explanation_functions();

/// Hands the exception that is being handled over to Python.
void pass_exception_on() noexcept;

template <class Returned, class... Parameters>
Object call(Returned (*function)(Parameters...), PyObject* const* arguments, std::size_t count) {
  if (count != sizeof...(Parameters)) raise(PyExc_TypeError, "the wrong number of arguments");
  std::tuple<std::remove_cvref_t<Parameters>...> values;
  std::apply([&](auto&... value) { (read(*arguments++, value), ...); }, values);
  if constexpr (std::is_void_v<Returned>) {
    std::apply(function, values);
    return to_python(std::nullopt);
  } else {
    return to_python(std::apply(function, values));
  }
}

template <auto Function>
PyMethodDef exported(const char* name) {
  const auto entry = +[](PyObject*, PyObject* const* arguments, Py_ssize_t count) -> PyObject* {
    try {
      return call(+Function, arguments, count).release();
    } catch (...) {
      pass_exception_on();
      return nullptr;
    }
  };
  // Python knows the true signature from the flag. This way round, no compiler warns of the cast.
  return {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(entry)), METH_FASTCALL};
}

}  // namespace cyclecast::python
