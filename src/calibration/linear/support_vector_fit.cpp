#include "calibration/linear/support_vector_fit.h"

namespace cyclecast::training {

cost::linear::SupportVectorModel fit_support_vector_model(
    ExampleSpan examples, const learn::SupportVectorOptions& options) {
  const cost::linear::Vocabulary vocabulary = vocabulary_of(examples);
  learn::SparseRows rows;
  for (const Example& example : examples) {
    for (const x86::Instruction& instruction : example.block)
      rows.add(vocabulary.number_of(instruction.form), 1);
    rows.end_row(example.cycles);
  }
  const learn::SupportVectors fitted = learn::fit_support_vectors(rows, options);

  std::vector<cost::linear::SupportVectorModel::Vector> vectors;
  for (std::size_t place = 0; place < fitted.rows.size(); ++place) {
    vectors.push_back({static_cast<float>(fitted.coefficients[place])});
    for (const x86::Instruction& instruction : examples[fitted.rows[place]].block)
      vectors.back().forms.push_back(vocabulary.number_of(instruction.form));
  }
  cost::linear::SupportVectorModel model(vocabulary, std::move(vectors),
                                         static_cast<float>(options.gamma));
  model.bias = static_cast<float>(fitted.bias);
  model.fallback = fallback_cycles(examples);
  return model;
}

}  // namespace cyclecast::training
