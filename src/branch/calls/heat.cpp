#include "branch/calls/heat.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Metadata.h>

#include <cmath>

#include "branch/calls/features.h"
#include "branch/model.h"
#include "support/embedded_file.h"

namespace cyclecast {
std::span<const EmbeddedFile> call_models();
}

namespace cyclecast::branch {

using namespace llvm;

constexpr const char* heat_kind = "cyclecast.heat";

float heat_of_share(double share) {
  constexpr double cold = 1e-7, hot = 1e-4;
  return std::log(std::clamp(share, cold, hot) / cold) / std::log(hot / cold);
}

trees::Ensemble embedded_heat_model() {
  const ModelFile file =
      cantFail(parse_model(call_models().front().contents, call_feature_names()));
  return cantFail(trees_of(file)).direction;
}

void write_heat(Module& module, const trees::Ensemble& model) {
  LLVMContext& context = module.getContext();
  const unsigned kind = context.getMDKindID(heat_kind);
  describe_calls(module, [&](CallBase& call, std::span<const std::uint8_t> features) {
    Constant* heat = ConstantFP::get(context, APFloat(trees::predict(model, features)));
    call.setMetadata(kind, MDNode::get(context, ConstantAsMetadata::get(heat)));
  });
}

std::optional<float> heat_of(const CallBase& call) {
  const MDNode* node = call.getMetadata(heat_kind);
  if (!node) return std::nullopt;
  return mdconst::extract<ConstantFP>(node->getOperand(0))->getValue().convertToFloat();
}

}  // namespace cyclecast::branch
