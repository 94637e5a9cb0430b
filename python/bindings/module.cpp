// The entry point of the module cyclecast._core.
#include "exported.h"

namespace cyclecast::python {
namespace {

const char* version() { return CYCLECAST_VERSION; }

Functions all_functions() {
  Functions all = {exported<version>("version")};
  for (const Functions& part :
       {model_functions(), editor_functions(), lab_functions(), explanation_functions()})
    all.insert(all.end(), part.begin(), part.end());
  all.emplace_back();  // An empty entry ends the list.
  return all;
}

}  // namespace

Object result_class(const char* name) {
  // That module imports this one, so it is looked up at the first use.
  static PyObject* results = nullptr;
  if (!results) results = own(PyImport_ImportModule("cyclecast._results")).release();
  return own(PyObject_GetAttrString(results, name));
}

void pass_exception_on() noexcept {
  try {
    try {
      throw;
    } catch (const Failure& failure) {
      raise(result_class("Error").get(), failure.what());
    }
  } catch (const Raised&) {  // NOLINT(bugprone-empty-catch): Python has it already.
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& other) {
    PyErr_SetString(PyExc_RuntimeError, other.what());
  }
}

}  // namespace cyclecast::python

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): Python sets the name.
PyMODINIT_FUNC PyInit__core() {
  using namespace cyclecast::python;
  static Functions functions = all_functions();
  static PyModuleDef module = {PyModuleDef_HEAD_INIT, "_core", nullptr, -1, functions.data()};
  return PyModule_Create(&module);
}
