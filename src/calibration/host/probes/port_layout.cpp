// An instruction of one micro-op that runs n times in a cycle has n ports. Mixing two of them shows
// how many ports they have between them. Say that a shift and a vector addition run 2 and 3 times
// in a cycle. Then 2 shifts and 3 additions take one cycle if they share no port, 5/4 if they share
// one, and 5/3 if they share two.
//
// The search starts from the ports in the model, and gives one instruction at a time the set that
// explains its mixes best. Timings cannot name a port, so of equally good sets the one nearest to
// the model's wins, and a port that the model lacks is called "new1". Loads and stores have ports
// of their own, so their rates are enough.
#include "calibration/host/probes/port_layout.h"

#include <fmt/core.h>

#include <bit>

#include "calibration/host/probes/code.h"
#include "calibration/host/probes/reader.h"
#include "x86/forms.h"

namespace cyclecast::training {
namespace {

using cost::CpuModel;
using cost::PortSet;

/// Where several have the same ports, the first becomes the blocker, so short latencies come first.
constexpr const char* integer_candidates[] = {"cmp rdi, 3", "rorx edx, edi, 3", "bt edi, 3",
                                              "imul edx, edi, 3", "andn edx, edi, ebp"};
/// Each `{0}` is the letter of the register's width.
constexpr const char* vector_candidates[] = {"vpaddd {0}mm0, {0}mm11, {0}mm13",
                                             "vpavgb {0}mm0, {0}mm11, {0}mm13",
                                             "vpshufb {0}mm0, {0}mm11, {0}mm13",
                                             "vpsllw {0}mm0, {0}mm11, 3",
                                             "vpacksswb {0}mm0, {0}mm11, {0}mm13",
                                             "vmulps {0}mm0, {0}mm11, {0}mm13",
                                             "vaddps {0}mm0, {0}mm11, {0}mm13",
                                             "vpmullw {0}mm0, {0}mm11, {0}mm13",
                                             "vcvtdq2ps {0}mm0, {0}mm11",
                                             "vpsadbw {0}mm0, {0}mm11, {0}mm13",
                                             "vpmovmskb edx, xmm11"};

/// No scheduler keeps its ports quite busy, so a count of them is rounded up from this fraction.
constexpr float rounds_up_from = 0.3;
/// A core has at most this many ports for computing that its predecessor lacks.
constexpr int most_new_ports = 4;
/// The penalties for a port that an instruction gains or loses, in units of a mix's error.
constexpr float price_of_change = 0.02;
constexpr float price_of_other_kind = 0.05;
/// An instruction whose mixes have a larger mean error is no blocker.
constexpr float largest_mix_error = 0.1;

float size_of(PortSet ports) { return static_cast<float>(std::popcount(ports)); }
int ports_for(float cycles) { return static_cast<int>(1 / cycles + 1 - rounds_up_from); }

struct Candidate {
  Blocker blocker;
  std::string_view text;
  PortSet old_ports;
  int count;                 ///< Of its ports.
  std::vector<float> mixes;  ///< The cycles with each candidate, or 0.
};

/// Each is timed among at least this many, so that the harness's copies do not matter.
Bytes alone(const Bytes& instruction) { return repeated(instruction, 12); }

Bytes mix_of(const Candidate& first, const Candidate& second) {
  return interleaved(std::vector(first.count, first.blocker.bytes), {&second.blocker.bytes, 1},
                     second.count);
}

Bytes vector_code(std::string_view text, char width) {
  return code(fmt::format(fmt::runtime(text), width));
}

std::vector<Candidate> timed_candidates(const CpuModel& cpu, Clock& clock) {
  std::vector<Candidate> all;
  for (const char* text : integer_candidates) all.push_back({{code(text), Blocker::integer}, text});
  for (const char* text : vector_candidates)
    all.push_back({{vector_code(text, 'x'), Blocker::vector}, text});
  std::vector<Bytes> blocks;
  blocks.reserve(all.size());
  for (const Candidate& candidate : all) blocks.push_back(alone(candidate.blocker.bytes));
  clock.time(blocks, Clock::typical);

  Reader reader(cpu, clock);
  std::vector<Candidate> usable;
  for (Candidate& candidate : all) {
    const std::optional<Example> timed = reader.timed(alone(candidate.blocker.bytes));
    if (!timed) continue;
    const cost::PortUses& uses = cpu.cost(cpu.row_of(timed->block[0].form)).uses;
    candidate.blocker.cycles = timed->cycles / timed->block.size();
    candidate.blocker.ports = candidate.old_ports = cpu.port_sets()[uses[0].group];
    candidate.count = ports_for(candidate.blocker.cycles);
    // Its rate says nothing of its ports if it has other work too, or holds a unit for as long.
    const auto hides_ports = [&](const cost::PortUse& use) {
      const bool is_held = (cpu.port_sets()[use.group] & cpu.held_units) != 0;
      return is_held ? std::abs(use.cycles / candidate.blocker.cycles - 1) < 0.2F : use.cycles > 0;
    };
    if (uses[0].cycles > 0 && (candidate.old_ports & cpu.held_units) == 0 &&
        std::none_of(uses.begin() + 1, uses.end(), hides_ports) && candidate.blocker.cycles < 1.1F)
      usable.push_back(candidate);
  }
  blocks.clear();
  for (std::size_t i = 0; i < usable.size(); ++i)
    for (std::size_t j = 0; j < i; ++j) blocks.push_back(mix_of(usable[j], usable[i]));
  clock.time(blocks, Clock::typical);
  for (std::size_t i = 0; i < usable.size(); ++i)
    for (std::size_t j = 0; j < usable.size(); ++j)
      usable[i].mixes.push_back(
          i == j
              ? 0
              : clock.cycles(mix_of(usable[std::min(i, j)], usable[std::max(i, j)])).value_or(0));
  return usable;
}

/// The sum of the errors of the candidate's mixes, if it had these ports.
float mix_error(const Candidate& one, PortSet ports, std::span<const Candidate> all, float width) {
  float error = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (one.mixes[i] == 0 || std::popcount(all[i].blocker.ports) != all[i].count) continue;
    const float room = std::min(size_of(ports | all[i].blocker.ports), width);
    error += std::abs(std::log(one.mixes[i] * room / static_cast<float>(one.count + all[i].count)));
  }
  return error;
}

void place_candidates(std::span<Candidate> all, PortSet spare, float width) {
  std::array<PortSet, 2> of_kind{};
  for (const Candidate& one : all) of_kind[one.blocker.kind] |= one.old_ports;
  const PortSet any = of_kind[0] | of_kind[1] | spare;
  constexpr int sweeps = 4;
  for (int sweep = 0; sweep < sweeps; ++sweep)
    for (Candidate& one : all) {
      float least = INFINITY;
      // The subsets come in descending order, so that a tie goes to the first spare port.
      for (PortSet ports = any; ports != 0; ports = (ports - 1) & any) {
        if (std::popcount(ports) != one.count) continue;
        const float loss =
            mix_error(one, ports, all, width) + price_of_change * size_of(ports ^ one.old_ports) +
            price_of_other_kind * size_of(ports & ~(of_kind[one.blocker.kind] | spare));
        if (loss > least) continue;
        least = loss;
        one.blocker.ports = ports;
      }
    }
}

/// Plain accesses that represent all others of their size. `{}` is the offset.
struct Access {
  const char* text;
  int bytes;
};
constexpr Access accesses[] = {
    {"mov edx, [rsi + {}]", 4},        {"movups xmm0, [rsi + {}]", 16},
    {"vmovups ymm0, [rsi + {}]", 32},  {"vmovups zmm0, [rsi + {}]", 64},
    {"mov [rsi + {}], edi", 4},        {"movups [rsi + {}], xmm11", 16},
    {"vmovups [rsi + {}], ymm11", 32}, {"vmovups [rsi + {}], zmm11", 64}};

Bytes block_of(const Access& access) {
  std::string text;
  for (int i = 0; i < 12; ++i)
    text += fmt::format(fmt::runtime(access.text), i * access.bytes) + ';';
  return code(text);
}

/// Says whether the two instructions make the same kind of access, as far as ports go.
bool accesses_like(const x86::Instruction& one, const x86::Instruction& plain) {
  const auto width = [](const x86::Instruction& of) {
    return of.has(x86::vector) ? std::max<int>(of.access_size, 16) : 0;
  };
  return one.has(plain.traits & (x86::loads | x86::stores)) && width(one) == width(plain);
}

struct Work {
  PortSet ports;
  float cycles;
};

/// The work of one kind of access, before and after.
struct AccessChange {
  x86::Instruction plain;
  Work old_work;
  Work new_work;
};

class PortChanges {
 public:
  explicit PortChanges(const CpuModel& start) : start_(start), names_(start.port_names()) {}

  PortSet add_port(std::string name) {
    names_.push_back(std::move(name));
    return PortSet{1} << (names_.size() - 1);
  }
  PortSet add_new_port() { return add_port(fmt::format("new{}", ++new_ports_)); }
  std::size_t room() const { return cost::max_ports - 1 - names_.size(); }

  /// If several kinds of work had a set and one of them keeps it, the set stays as it is.
  void move(PortSet from, PortSet to) {
    if (from == to || !moved_.contains(from)) moved_[from] = to;
  }

  /// Gives the access as many ports, or as many turns on them, as its rate needs.
  void fit_access(const Example& timed) {
    const x86::Instruction& plain = timed.block[0];
    const float cycles = timed.cycles / timed.block.size();
    for (const cost::PortUse& use : start_.cost(start_.row_of(plain.form)).uses) {
      if (use.cycles == 0) continue;
      const Work old_work = {start_.port_sets()[use.group], use.cycles};
      Work work = old_work;
      const int wanted = ports_for(cycles);
      const float bound = work.cycles / size_of(work.ports);
      if (bound > 1.15F * cycles) {
        work.cycles = std::max(std::floor(1.15F * cycles * size_of(work.ports)), 1.0F);
        if (moved_.contains(work.ports)) work.ports = moved_[work.ports];
        while (std::popcount(work.ports) < wanted && room() > 0) work.ports |= add_new_port();
        if (!plain.has(x86::vector)) move(old_work.ports, work.ports);
      } else if (plain.has(x86::loads) && 1.25F * bound < cycles) {
        // A store's rate is the cache's, which has parameters of its own.
        while (std::popcount(work.ports) > std::max(wanted, 1))
          work.ports ^= std::bit_floor(work.ports);
        work.cycles = std::max(std::round(cycles * size_of(work.ports)), 1.0F);
      }
      access_changes_.push_back({plain, old_work, work});
    }
  }

  CpuModel apply(std::span<const Blocker> blockers) {
    PortSet held = start_.held_units;
    const std::size_t serial = std::ranges::find(names_, serial_unit) - names_.begin();
    if (serial == names_.size()) held |= add_port(std::string(serial_unit));
    group_for(PortSet{1} << serial);
    for (const Blocker& blocker : blockers) group_for(blocker.ports);

    std::map<cost::FormCost, std::vector<x86::FormId>> forms_by_cost;
    for (std::size_t form = 0; form < x86::forms().size(); ++form) {
      if (start_.row_of(form) == CpuModel::no_row) continue;
      x86::Instruction sample{};
      x86::decode_plainly(from_hex(x86::forms()[form].sample), sample);
      forms_by_cost[moved_cost(start_.cost(start_.row_of(form)), sample)].push_back(form);
    }
    std::map<cost::ExtraWork, cost::PortUses> extra_work;
    for (int i = 0; i < static_cast<int>(cost::ExtraWork::count); ++i)
      if (const auto work = static_cast<cost::ExtraWork>(i);
          start_.row_of(work) != CpuModel::no_row)
        extra_work[work] = moved_cost(start_.cost(start_.row_of(work)), {}).uses;

    CpuModel cpu(names_, groups_);
    for (const auto& [cost, forms] : forms_by_cost) {
      const CpuModel::Row row = cpu.add_row(cost);
      for (const x86::FormId form : forms) cpu.assign(form, row);
    }
    for (const auto& [work, uses] : extra_work) cpu.assign(work, uses);
    if (!start_.features().empty()) cpu.restrict_to(start_.features());
    cpu.identity = start_.identity;
    cpu.parameters = start_.parameters;
    cpu.parameter_layers = start_.parameter_layers;
    cpu.held_units = held;
    return cpu;
  }

 private:
  std::uint8_t group_for(PortSet ports) {
    if (std::ranges::count(groups_, ports) == 0) groups_.push_back(ports);
    return std::ranges::find(groups_, ports) - groups_.begin();
  }

  Work moved_work(Work work, const x86::Instruction& sample) const {
    for (const auto& [plain, before, after] : access_changes_)
      if (before.ports == work.ports && accesses_like(sample, plain))
        return {after.ports,
                std::max(std::round(work.cycles * after.cycles / before.cycles), 1.0F)};
    const auto found = moved_.find(work.ports);
    return found == moved_.end() ? work : Work{found->second, work.cycles};
  }

  cost::FormCost moved_cost(cost::FormCost cost, const x86::Instruction& sample) {
    for (cost::PortUse& use : cost.uses) {
      if (use.cycles == 0) continue;
      const PortSet old_ports = start_.port_sets()[use.group];
      const Work work = moved_work({old_ports, use.cycles}, sample);
      cost.has_measured_ports &= work.ports == old_ports;
      use = {group_for(work.ports), work.cycles};
    }
    return cost;
  }

  const CpuModel& start_;
  std::vector<std::string> names_;
  std::vector<PortSet> groups_;
  std::map<PortSet, PortSet> moved_;
  std::vector<AccessChange> access_changes_;
  int new_ports_ = 0;
};

/// A 512-bit instruction has the ports of its narrow twin, but may take two turns on them, and on
/// Intel's cores loses the one that it shares with the integer multiplier.
std::vector<Blocker> widest_blockers(std::span<const Candidate> narrow, Clock& clock,
                                     std::optional<int>& closed_port) {
  std::vector<Blocker> twins;
  std::vector<Bytes> blocks;
  PortSet multiplier = 0;
  for (const Candidate& one : narrow) {
    if (one.text.starts_with("imul")) multiplier = one.blocker.ports;
    if (one.text.find('{') == one.text.npos) continue;
    twins.push_back({vector_code(one.text, 'z'), Blocker::widest_vector, one.blocker.ports});
    blocks.push_back(alone(twins.back().bytes));
  }
  clock.time(blocks, Clock::typical);
  for (Blocker& twin : twins) twin.cycles = clock.cycles(alone(twin.bytes)).value_or(0) / 12;
  std::erase_if(twins, [](const Blocker& twin) { return twin.cycles == 0; });
  if (twins.empty()) return {};

  const auto takes_whole_turns = [](const Blocker& twin, PortSet closed) {
    const float turns = twin.cycles * size_of(twin.ports & ~closed);
    return turns > 0.9F && std::abs(turns / std::round(turns) - 1) < 0.1F;
  };
  const bool closes = std::has_single_bit(multiplier) && !takes_whole_turns(twins[0], 0) &&
                      takes_whole_turns(twins[0], multiplier);
  const PortSet closed = closes ? multiplier : 0;
  closed_port = closes ? std::countr_zero(closed) : -1;
  std::erase_if(twins, [&](const Blocker& twin) { return !takes_whole_turns(twin, closed); });
  for (Blocker& twin : twins) twin.ports &= ~closed;
  return twins;
}

}  // namespace

PortLayout find_port_layout(const CpuModel& start, Clock& clock) {
  const float width = start.parameters.rename_width;
  PortChanges changes(start);
  std::vector<Candidate> candidates = timed_candidates(start, clock);
  const std::size_t first_spare = start.port_names().size();
  const PortSet spare = ((1U << std::min<std::size_t>(most_new_ports, changes.room())) - 1)
                        << first_spare;
  place_candidates(candidates, spare, width);

  std::vector<Candidate> placed;
  for (const Candidate& one : candidates)
    if (const auto mixes = std::ranges::count_if(one.mixes, [](float mix) { return mix > 0; });
        mix_error(one, one.blocker.ports, candidates, width) < largest_mix_error * mixes)
      placed.push_back(one);
  PortSet used = 0;
  for (const Candidate& one : placed) used |= one.blocker.ports;
  for (used >>= first_spare; used != 0; used >>= 1) changes.add_new_port();

  std::vector<Blocker> blockers;
  const auto add = [&](const Blocker& blocker) {
    if (std::ranges::none_of(blockers, [&](const Blocker& other) {
          return other.kind == blocker.kind && other.ports == blocker.ports;
        }))
      blockers.push_back(blocker);
  };
  for (const Candidate& one : placed) {
    changes.move(one.old_ports, one.blocker.ports);
    add(one.blocker);
  }
  std::optional<int> closed_port;
  std::ranges::for_each(widest_blockers(placed, clock, closed_port), add);

  std::vector<Bytes> blocks;
  for (const Access& access : accesses) blocks.push_back(block_of(access));
  clock.time(blocks, Clock::typical);
  for (const Example& timed : Reader(start, clock).timed(blocks)) changes.fit_access(timed);

  PortLayout layout{changes.apply(blockers), blockers};
  if (closed_port) set_parameter(layout.cpu, &cost::Parameters::port_closed_by_512, *closed_port);
  return layout;
}

PortSet memory_ports(const CpuModel& cpu) {
  PortSet ports = 0;
  for (const char* access :
       {"mov r64, m64", "mov m64, r64", "movups xmm, m128", "movups m128, xmm"})
    for (const cost::PortUse& use : cpu.cost(cpu.row_of(*x86::find_form(access))).uses)
      if (use.cycles > 0) ports |= cpu.port_sets()[use.group];
  return ports & ~cpu.held_units;
}

std::uint8_t group_of(const CpuModel& cpu, PortSet ports) {
  return std::ranges::find(cpu.port_sets(), ports) - cpu.port_sets().begin();
}

}  // namespace cyclecast::training
