#include <cyclecast/cyclecast.hpp>

#include <array>
#include <cstdio>

int main() {
  constexpr std::array<std::uint8_t, 4> multiply = {0x48, 0x0f, 0xaf, 0xc0};
  const auto model = cyclecast::Model::for_cpu("skylake");
  if (!model) return std::fputs(model.error().c_str(), stderr), 1;
  const auto prediction = cyclecast::Predictor(*model).predict(multiply);
  if (!prediction)
    return std::fputs(describe(prediction.error(), multiply, *model).c_str(), stderr), 1;
  std::printf("%.0f\n", prediction->cycles);
}
