#include "convert.h"

namespace cyclecast::python {
namespace {

std::string type_name(PyObject* object) {
  std::string name;
  read(own(PyObject_GetAttrString(own(PyObject_Type(object)).get(), "__name__")).get(), name);
  return name;
}

/// Returns false if the object has no buffer.
bool read_buffer(PyObject* object, Code& code) {
  // `bytes` alone would also take a list of numbers.
  if (!PyBytes_Check(object) && !Object(PyMemoryView_FromObject(object))) {
    PyErr_Clear();
    return false;
  }
  code.owner = own(PyBytes_FromObject(object));
  code.bytes = as_bytes({PyBytes_AsString(code.owner.get()),
                         static_cast<std::size_t>(PyBytes_Size(code.owner.get()))});
  return true;
}

template <class Take>
void for_each_item(PyObject* iterable, const Take& take) {
  const Object iterator = own(PyObject_GetIter(iterable));
  while (const Object item{PyIter_Next(iterator.get())}) take(item.get());
  if (PyErr_Occurred()) throw Raised();
}

/// Python's conversions of numbers report a failure as -1 with an exception.
template <class Number>
Number checked(Number value) {
  if (value == static_cast<Number>(-1) && PyErr_Occurred()) throw Raised();
  return value;
}

}  // namespace

void read(PyObject* object, bool& value) { value = checked(PyObject_IsTrue(object)) != 0; }

void read(PyObject* object, double& value) { value = checked(PyFloat_AsDouble(object)); }

void read(PyObject* object, std::ptrdiff_t& value) {
  value = checked(PyNumber_AsSsize_t(object, PyExc_IndexError));
}

void read(PyObject* object, std::size_t& value) {
  value = checked(PyLong_AsSize_t(own(PyNumber_Index(object)).get()));
}

void read(PyObject* object, std::string& value) {
  if (!PyUnicode_Check(object))
    raise(PyExc_TypeError, fmt::format("expected str, not {}", type_name(object)));
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(object, &size);
  if (!text) throw Raised();
  value.assign(text, size);
}

void read(PyObject* object, Mode& value) {
  std::string name;
  read(object, name);
  for (const Mode mode : {Mode::automatic, Mode::loop, Mode::call, Mode::unrolled}) {
    value = mode;
    if (name == to_string(mode)) return;
  }
  fail("the mode must be 'automatic', 'loop', 'call' or 'unrolled', not '{}'", name);
}

void read(PyObject* object, Code& value) {
  if (!read_buffer(object, value))
    raise(PyExc_TypeError, fmt::format("the code is {}, not bytes", type_name(object)));
}

void read(PyObject* iterable, std::vector<Code>& values) {
  for_each_item(iterable, [&](PyObject* item) {
    if (!read_buffer(item, values.emplace_back()))
      raise(PyExc_TypeError,
            fmt::format("block {} is {}, not bytes; one buffer of blocks needs offsets",
                        values.size() - 1, type_name(item)));
  });
}

void read(PyObject* iterable, std::vector<std::string>& values) {
  if (PyUnicode_Check(iterable)) raise(PyExc_TypeError, "expected a list of str, not one str");
  for_each_item(iterable, [&](PyObject* item) { read(item, values.emplace_back()); });
}

Object to_python(const Bytes& bytes) {
  return own(PyBytes_FromStringAndSize(reinterpret_cast<const char*>(bytes.data()),
                                       static_cast<Py_ssize_t>(bytes.size())));
}

}  // namespace cyclecast::python
