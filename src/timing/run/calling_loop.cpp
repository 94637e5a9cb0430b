// Each call is made by a site such as this, which starts a cache line:
//
//     mov edi, FIRST ; mov esi, SECOND ; call FUNCTION ; dec r15 ; jnz NEXT ; jmp END
//
// Usually there is one site, and NEXT is itself. A function that updates its data in place would
// then wait for its previous call, so it gets a ring of sites, each with data of its own. Either
// way, one call executes the same instructions.
#include "timing/run/calling_loop.h"

#include <algorithm>

#include "timing/prepare/layout.h"

namespace cyclecast::timing {
namespace {

constexpr std::size_t sites_of_ring = 8;

Bytes fresh_arguments(const Plan& plan, const Registers& registers, std::size_t site) {
  const Calls& calls = *plan.calls;
  Bytes code;
  for (int number = 0; number < gpr_count; ++number)
    if (calls.arguments[number])
      append(code, set_register(number, registers.gprs[number] + site * calls.strides[number]));
  for (std::size_t number = 0; number < calls.vector_arguments.size(); ++number) {
    if (!calls.vector_arguments[number]) continue;
    const auto vector = register_operand(ZydisRegisterEncode(ZYDIS_REGCLASS_XMM, number));
    append(code, registers.has_avx ? encode(ZYDIS_MNEMONIC_VXORPS, {vector, vector, vector})
                                   : encode(ZYDIS_MNEMONIC_XORPS, {vector, vector}));
  }
  return code;
}

/// `target` is an offset in `code`.
void append_jump(Bytes& code, std::initializer_list<std::uint8_t> opcode, std::size_t target) {
  append(code, opcode);
  const std::size_t distance = target - (code.size() + 4);
  for (int byte = 0; byte < 4; ++byte) code.push_back(distance >> 8 * byte);
}

}  // namespace

Bytes set_register(int number, std::uint64_t value) {
  const auto signed_value = static_cast<std::int64_t>(value);
  return encode(ZYDIS_MNEMONIC_MOV, {register_operand(gpr(number, value <= INT32_MAX ? 32 : 64)),
                                     immediate_operand(signed_value)});
}

Bytes calling_loop(const Plan& plan, const Registers& registers, std::size_t function_distance) {
  const std::size_t sites = std::ranges::max(plan.calls->strides) > 0 ? sites_of_ring : 1;
  const Bytes count =
      encode(ZYDIS_MNEMONIC_DEC,
             {plan.counter->gpr ? register_operand(gpr(*plan.counter->gpr))
                                : memory_operand(ZYDIS_REGISTER_NONE, layout::loop_count, 8)});
  // This is room for every register's move, and an odd number of lines spreads the sites over the
  // sets of the caches.
  constexpr std::size_t site_size = 5 * layout::line;
  const std::size_t end = sites * site_size;
  Bytes code;
  for (std::size_t site = 0; site < sites; ++site) {
    append(code, fresh_arguments(plan, registers, site));
    append_jump(code, {0xe8}, end + function_distance);
    append(code, count);
    append_jump(code, {0x0f, 0x85}, (site + 1) % sites * site_size);
    append_jump(code, {0xe9}, end);
    code.resize((site + 1) * site_size, 0xcc);
  }
  return code;
}

}  // namespace cyclecast::timing
