#include "branch/loop_metadata/sum.h"

#include <llvm/ADT/Twine.h>

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Support/Format.h>

#include <cmath>

namespace cyclecast::loop_metadata {

using namespace llvm;

namespace {

std::string number_text(double number) {
  std::string text;
  raw_string_ostream(text) << format("%.10g", number);
  return text;
}

Sum quantity(const std::string& name) { return {.terms = {{name, 1}}}; }

std::string as_operand(const Sum& sum) {
  const std::string text = sum.text();
  return text.find(' ') == std::string::npos ? text : "(" + text + ")";
}

Sum product_of(const Sum& left, const Sum& right) {
  if (left.terms.empty()) return right.times(left.constant);
  if (right.terms.empty()) return left.times(right.constant);
  return quantity(as_operand(left) + " × " + as_operand(right));
}

Sum extreme_of(const std::string& name, ArrayRef<Sum> operands) {
  std::string list;
  for (const Sum& operand : operands) list += (list.empty() ? "" : ", ") + operand.text();
  return quantity(name + "(" + list + ")");
}

/// A loop that tests at its end runs at least once, which shows as max(1, n) or as
/// max(begin + 4, end). Then only the other operand matters.
Sum maximum_of(ArrayRef<Sum> operands) {
  const auto is_first_trip = [](const Sum& sum) {
    constexpr double largest_element = 64;
    return sum.terms.empty() ? std::abs(sum.constant) <= 2
                             : sum.constant > 0 && sum.constant <= largest_element;
  };
  if (operands.size() == 2 && is_first_trip(operands[0]) &&
      (operands[0].terms.empty() || !is_first_trip(operands[1])))
    return operands[1];
  return extreme_of("max", operands);
}

}  // namespace

Sum Sum::times(double factor) const {
  Sum product{.constant = constant * factor};
  if (factor != 0)
    for (const auto& [name, own] : terms) product.terms[name] = own * factor;
  return product;
}

void Sum::add(const Sum& other) {
  constant += other.constant;
  for (const auto& [name, factor] : other.terms) {
    terms[name] += factor;
    if (terms[name] == 0) terms.erase(name);
  }
}

double Sum::least_factor() const {
  double least = INFINITY;
  for (const auto& [name, factor] : terms) least = std::min(least, std::abs(factor));
  return least;
}

std::string Sum::text() const {
  std::string added, subtracted;
  const auto append = [&](double factor, const std::string& term) {
    (factor > 0 ? added : subtracted) += (factor > 0 ? " + " : " - ") + term;
  };
  for (const auto& [name, factor] : terms) {
    const std::string number = number_text(std::abs(factor));
    append(factor, number == "1" ? name : (llvm::Twine(number) + " × " + name).str());
  }
  if (constant != 0) append(constant, number_text(std::abs(constant)));
  return (added.empty() ? "0" : added.substr(3)) + subtracted;
}

std::optional<Sum> sum_of(const SCEV* expression, const ValueNames& names) {
  constexpr unsigned largest_expression = 40;
  if (expression->getExpressionSize() > largest_expression) return std::nullopt;
  if (const auto* constant = dyn_cast<SCEVConstant>(expression))
    return Sum{.constant = constant->getAPInt().signedRoundToDouble()};
  if (const auto* unknown = dyn_cast<SCEVUnknown>(expression)) {
    const std::optional<std::string> name = names.of(unknown->getValue());
    return name ? std::optional(quantity(*name)) : std::nullopt;
  }
  std::vector<Sum> operands;
  for (const SCEV* operand : expression->operands()) {
    std::optional<Sum> sum = sum_of(operand, names);
    if (!sum) return std::nullopt;
    operands.push_back(std::move(*sum));
  }
  if (operands.empty()) return std::nullopt;
  Sum result = operands.front();
  switch (expression->getSCEVType()) {
    case scTruncate:
      // This is how a mask such as `n & 7` is written. A wider one is only a cast.
      if (const unsigned bits = expression->getType()->getIntegerBitWidth();
          bits < 8 * sizeof(short))
        return quantity("(" + as_operand(result) + " % " + std::to_string(1U << bits) + ")");
      return result;
    case scZeroExtend:
    case scSignExtend:
    case scPtrToInt: return result;
    case scAddExpr:
      for (const Sum& operand : drop_begin(operands)) result.add(operand);
      return result;
    case scMulExpr:
      for (const Sum& operand : drop_begin(operands)) result = product_of(result, operand);
      return result;
    case scUDivExpr:
      if (!operands[1].terms.empty())
        return quantity(as_operand(result) + " / " + as_operand(operands[1]));
      return operands[1].constant > 0 ? std::optional(result.times(1 / operands[1].constant))
                                      : std::nullopt;
    case scSMaxExpr:
    case scUMaxExpr: return maximum_of(operands);
    case scSMinExpr:
    case scUMinExpr:
    case scSequentialUMinExpr: return extreme_of("min", operands);
    default: return std::nullopt;
  }
}

}  // namespace cyclecast::loop_metadata
