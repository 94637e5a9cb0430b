// Python's objects, errors and lock, through the stable ABI alone. One build of the module
// therefore serves every Python from 3.10 on.
#pragma once

#include <Python.h>

#include <exception>
#include <memory>
#include <string>
#include <string_view>

namespace cyclecast::python {

/// Python already holds the exception that the caller is to see.
struct Raised : std::exception {};

struct DropReference {
  void operator()(PyObject* object) const { Py_DecRef(object); }
};
using Object = std::unique_ptr<PyObject, DropReference>;

/// Takes the new reference that a function of Python's returned, or throws Raised for a null.
inline Object own(PyObject* object) {
  if (!object) throw Raised();
  return Object(object);
}

/// Messages can quote a file, so the text need not be valid UTF-8.
inline Object text_object(std::string_view text) {
  return own(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

[[noreturn]] inline void raise(PyObject* type, std::string_view message) {
  PyErr_SetObject(type, text_object(message).get());
  throw Raised();
}

/// A class of cyclecast._results.
Object result_class(const char* name);

/// Lets other Python threads run until the end of the scope, in which no object may be touched.
class Unlocked {
 public:
  Unlocked() : state_(PyEval_SaveThread()) {}
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { PyEval_RestoreThread(state_); }

 private:
  PyThreadState* state_;
};

}  // namespace cyclecast::python
