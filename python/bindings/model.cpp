// The class Model. Each call converts its arguments, and then works without the interpreter's lock.
#include <nanobind/ndarray.h>

#include <algorithm>
#include <limits>

#include "bindings.h"
#include "predictor_pool.h"

namespace cyclecast::python {
namespace {

using Cycles = nb::ndarray<nb::numpy, double, nb::ndim<1>>;
using Offsets = nb::ndarray<const std::int64_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class Ask>
auto answer(PredictorPool& pool, const Code& code, Ask ask) {
  const nb::gil_scoped_release unlocked;
  const auto result = pool.with_predictor(ask);
  if (!result) throw Failure(describe(result.error(), code.bytes, pool.model()));
  return *result;
}

Prediction predict(PredictorPool& pool, const Code& code, std::string_view mode) {
  return answer(pool, code,
                [&](Predictor& one) { return one.predict(code.bytes, mode_named(mode)); });
}

Prediction simulate(PredictorPool& pool, const Code& code, std::string_view mode) {
  return answer(pool, code,
                [&](Predictor& one) { return one.simulate(code.bytes, mode_named(mode)); });
}

float search_cost(PredictorPool& pool, const Code& code, std::string_view mode) {
  return answer(pool, code,
                [&](Predictor& one) { return one.search_cost(code.bytes, mode_named(mode)); });
}

ExplainedBlock explain(PredictorPool& pool, const Code& code, std::string_view mode, bool timeline,
                       std::size_t iterations) {
  const nb::gil_scoped_release unlocked;
  const ExplainOptions options{mode_named(mode), timeline, iterations};
  return {value_of(pool.with_predictor(
              [&](Predictor& one) { return one.explain(code.bytes, options); })),
          pool.model()};
}

/// The blocks of one call, and what keeps their bytes alive.
struct Batch {
  std::vector<nb::object> owners;
  std::vector<ByteView> blocks;
};

Batch batch_of_list(nb::handle list) {
  Batch batch;
  for (const nb::handle item : list) {
    Code code = Code::from(item);
    if (!code.owner.is_valid())
      throw nb::type_error(
          fmt::format("block {} is {}, not bytes; one buffer of blocks needs offsets",
                      batch.blocks.size(), Py_TYPE(item.ptr())->tp_name)
              .c_str());
    batch.blocks.push_back(code.bytes);
    batch.owners.push_back(std::move(code.owner));
  }
  return batch;
}

Batch batch_of_buffer(const Code& buffer, nb::handle offsets) {
  const nb::object whole_numbers = nb::module_::import_("numpy").attr("asarray")(offsets).attr(
      "astype")("int64", "casting"_a = "same_kind");
  Offsets array;
  if (!nb::try_cast(whole_numbers, array)) fail("the offsets must have one dimension");
  const std::span bounds(array.data(), array.size());
  if (bounds.empty() || bounds.front() < 0 || !std::ranges::is_sorted(bounds) ||
      std::cmp_not_equal(bounds.back(), buffer.bytes.size()))
    fail("the offsets must be each block's start, in order, and then the buffer's size, {}",
         buffer.bytes.size());
  Batch batch{{buffer.owner}};
  for (std::size_t i = 1; i < bounds.size(); ++i)
    batch.blocks.push_back(buffer.bytes.subspan(bounds[i - 1], bounds[i] - bounds[i - 1]));
  return batch;
}

constexpr double no_answer = std::numeric_limits<double>::quiet_NaN();

double cycles_of(Predictor& predictor, ByteView block, Mode mode) {
  const Result<Prediction> result = predictor.predict(block, mode);
  return result ? result->cycles : no_answer;
}

double search_cost_of(Predictor& predictor, ByteView block, Mode mode) {
  const Result<float> result = predictor.search_cost(block, mode);
  return result ? *result : no_answer;
}

template <auto figure_of>
Cycles figures_of(PredictorPool& pool, const Batch& batch, Mode mode) {
  auto figures = nb::cast<Cycles>(nb::module_::import_("numpy").attr("empty")(batch.blocks.size()));
  const nb::gil_scoped_release unlocked;
  pool.with_predictor([&](Predictor& one) {
    return std::ranges::transform(batch.blocks, figures.data(),
                                  [&](ByteView block) { return figure_of(one, block, mode); });
  });
  return figures;
}

/// Binds a method that takes a list of blocks, or one buffer with offsets.
template <auto figure_of>
void bind_batch(nb::class_<PredictorPool>& model, const char* name, const char* summary) {
  model.def(
      name,
      [](PredictorPool& pool, const nb::typed<nb::iterable, Code>& blocks, std::string_view mode) {
        return figures_of<figure_of>(pool, batch_of_list(blocks), mode_named(mode));
      },
      "blocks"_a, nb::kw_only(), "mode"_a = "automatic", summary);
  model.def(
      name,
      [](PredictorPool& pool, const Code& buffer, const nb::typed<nb::iterable, nb::any>& offsets,
         std::string_view mode) {
        return figures_of<figure_of>(pool, batch_of_buffer(buffer, offsets), mode_named(mode));
      },
      "blocks"_a, "offsets"_a, nb::kw_only(), "mode"_a = "automatic",
      "Block i is blocks[offsets[i]:offsets[i + 1]], and the last offset is the buffer's size.");
}

PredictorPool* new_pool(const Result<Model, std::string>& model) {
  return new PredictorPool(value_of(model));
}

}  // namespace

void bind_model(nb::module_& module) {
  nb::class_<PredictorPool> model(module, "Model", "The costs of one CPU. Threads may share it.");
  model
      .def(
          "__init__",
          [](PredictorPool* self, std::string_view cpu) {
            new (self) PredictorPool(value_of(Model::for_cpu(cpu)));
          },
          "cpu"_a = "native", "Takes LLVM's name of the CPU. The default is this machine's.")
      .def_static(
          "load", [](const std::filesystem::path& path) { return new_pool(Model::load(path)); },
          "path"_a, nb::sig("def load(path: str | os.PathLike[str]) -> Model"),
          "Opens a file that `calibrate` or `blocks train` wrote.")
      .def(
          "with_load_latency",
          [](const PredictorPool& pool, float cycles) {
            return new_pool(pool.model().with_load_latency(cycles));
          },
          "cycles"_a,
          "Returns a copy in which a load takes this long, as if its data were not in L1.")
      .def_prop_ro(
          "cpu", [](const PredictorPool& pool) { return pool.model().cpu(); }, "The CPU's name.")
      .def_prop_ro(
          "source", [](const PredictorPool& pool) { return pool.model().source(); },
          "Where the costs come from.")
      .def_prop_ro(
          "note", [](const PredictorPool& pool) { return pool.model().note(); },
          "A caveat about the costs, or ''.")
      .def("predict", &predict, "code"_a, nb::kw_only(), "mode"_a = "automatic",
           "Returns the fast model's cycles per iteration, or raises Error.\n\n"
           "mode is 'loop', 'call', 'unrolled' or 'automatic': a loop if it ends in a jump to its\n"
           "start, and a call if it ends in a return.")
      .def("simulate", &simulate, "code"_a, nb::kw_only(), "mode"_a = "automatic",
           "As predict, but it follows each micro-op through the pipeline: slower, and more\n"
           "accurate.")
      .def_prop_ro(
          "simulates", [](const PredictorPool& pool) { return pool.model().simulates(); },
          "False for a linear model, whose simulate equals predict.")
      .def("search_cost", &search_cost, "code"_a, nb::kw_only(), "mode"_a = "automatic",
           "Returns a cost for a search to minimise. It is a little above the cycles, and moves\n"
           "with edits that leave the largest bound alone.")
      .def("explain", &explain, "code"_a, nb::kw_only(), "mode"_a = "automatic",
           "timeline"_a = false, "iterations"_a = 0,
           "Says why the block takes that long. A timeline shows this many iterations, or with 0\n"
           "enough to show the steady state.")
      .def("__repr__", [](const PredictorPool& pool) {
        return fmt::format("<Model of {}, {}>", pool.model().cpu(), pool.model().source());
      });
  bind_batch<cycles_of>(model, "predict_many",
                        "Returns each block's cycles, with NaN for a bad block.");
  bind_batch<search_cost_of>(model, "search_costs",
                             "Returns each block's search cost, with NaN for a bad block.");
  module.def("cpu_names", &cpu_names, "Returns the names that Model takes.");
}

}  // namespace cyclecast::python
