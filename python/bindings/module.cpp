// The entry point of the module cyclecast._core.
#include "bindings.h"

NB_MODULE(_core, module) {
  using namespace cyclecast::python;
  nb::exception<cyclecast::Failure>(module, "Error", PyExc_ValueError).doc() =
      "Bad code, an unknown CPU or a damaged model. The message names the place and the cause.";
  bind_results(module);
  bind_instruction(module);
  bind_model(module);
  bind_editor(module);
  bind_lab(module);
}
