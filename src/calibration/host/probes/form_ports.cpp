// A stream of blockers keeps a set of ports busy. A few copies of a form among them add time only
// for their micro-ops that can run nowhere else. Say that 40 blockers of p0 and p1 take 20 cycles,
// and 25 with 10 copies: each copy has one micro-op that needs p0 or p1. If a blocker of p0 alone
// is not slowed, that micro-op can use both. This is the method of Abel and Reineke (ASPLOS 2019),
// with times in place of counters as in Ritter and Hack (ASPLOS 2024). Fillers count rename slots
// in the same way.
//
// The form keeps the ports in the model if they explain these counts. Otherwise micro-ops are
// added, dropped and moved, one at a time, while that explains them better. Variants that differ
// only in masking, broadcast or encoding, and have the same throughput, share one set of mixes.
#include "calibration/host/probes/form_ports.h"

#include <bit>

#include "calibration/host/probes/code.h"
#include "calibration/host/probes/reader.h"
#include "support/fields.h"

namespace cyclecast::training {
namespace {

using cost::CpuModel;
using cost::FormCost;
using cost::PortSet;

/// One micro-op more or less does not show beside a form that takes longer than this.
constexpr float slowest_probed = 3.2;
/// The blockers take this many times as long as the copies alone would, so that the form's other
/// micro-ops have time to run on whatever ports are left.
constexpr float blocked_share = 4;
constexpr std::size_t most_blockers = 400;
/// A timing may be off by this share, and a scheduler may misplace this share of the micro-ops.
constexpr float timing_noise = 0.012;
constexpr float misplaced_share = 0.4;
/// A throughput may beat its ports' limit by this factor before it rules them out.
constexpr float throughput_slack = 1.08;
constexpr float price_of_edit = 0.12;

/// Micro-ops by their ports, without those of the load and the store.
using Operation = std::map<PortSet, float>;

/// How many of a form's micro-ops can run only on these ports.
struct Count {
  PortSet ports;
  float micro_ops;
  float doubt;
};

struct ProbedForm {
  const FormProbes* probes;
  float cycles;       ///< Of one copy among independent ones.
  float least_block;  ///< No block that has a copy can be quicker, because of its chains.
  std::vector<Bytes> copies;
  std::vector<x86::FormId> variants;
};

float total_of(const Operation& operation) {
  float total = 0;
  for (const auto& [ports, count] : operation) total += count;
  return total;
}

float port_limit(const Operation& operation) {
  float limit = 0;
  for (const auto& [first, unused] : operation)
    for (const auto& [second, also_unused] : operation) {
      float inside = 0;
      for (const auto& [ports, count] : operation)
        if ((ports & ~(first | second)) == 0) inside += count;
      limit = std::max(limit, inside / std::popcount(first | second));
    }
  return limit;
}

float miss_of(const Count& count, const Operation& operation) {
  float inside = 0;
  for (const auto& [ports, micro_ops] : operation)
    if ((ports & ~count.ports) == 0) inside += micro_ops;
  return std::abs(inside - count.micro_ops) / count.doubt;
}

/// Forms whose names give the same key are variants of one operation. A mask turns a plain load
/// into a blend, so there it counts.
std::string operation_key(std::string_view name) {
  if (name.starts_with("evex ")) name.remove_prefix(std::size("evex"));
  const bool moves = name.find("mov") != name.npos || name.find("broadcast") != name.npos;
  std::string key = moves && name.find("{k}") != name.npos ? "masked" : "";
  while (!name.empty()) {
    const std::string_view word = take_field(name, ' ');
    const bool is_memory = word.size() > 1 && word[0] == 'm' && std::isdigit(word[1]);
    key.append(" ").append(is_memory ? "m" : word.substr(0, word.find_first_of("{,")));
  }
  return key;
}

class PortProber {
 public:
  PortProber(CpuModel& cpu, std::span<const Blocker> blockers, Clock& clock)
      : cpu_(cpu),
        blockers_(blockers),
        clock_(clock),
        elsewhere_(memory_ports(cpu) | cpu.held_units) {
    // A form can have only the sets of ports that a blocker or several other forms have.
    constexpr int least_users = 8;
    std::map<PortSet, int> users;
    for (std::size_t form = 0; form < x86::forms().size(); ++form)
      for (const auto& [ports, count] : operation_of(form)) ++users[ports];
    for (const Blocker& blocker : blockers) users[blocker.ports] = least_users;
    for (const auto& [ports, count] : users)
      if (count >= least_users) known_sets_.push_back(ports);
  }

  void run(std::span<const FormProbes> forms) {
    constexpr int slots = 240;
    const Bytes only_fillers = as_loop(in_turn(fillers(), slots - 1));
    clock_.time({&only_fillers, 1}, Clock::typical);
    filler_cycles_ = clock_.cycles(only_fillers).value_or(0) / slots;
    // Where the op cache limits a long loop, the loop cannot count the renamer's slots.
    const cost::Parameters& core = cpu_.parameters;
    if (core.long_loop_share * core.op_cache_width < core.rename_width) filler_cycles_ = 0;
    const std::vector<ProbedForm> subjects = choose_subjects(forms);
    // A short calibration should finish its first forms, so they are taken a group at a time.
    constexpr std::size_t group_size = 500;
    for (std::size_t first = 0; first < subjects.size(); first += group_size) {
      const auto group =
          std::span(subjects).subspan(first, std::min(group_size, subjects.size() - first));
      std::vector<Bytes> mixes;
      for (const ProbedForm& subject : group)
        if (filler_cycles_ > 0) mixes.push_back(among_fillers(subject).block);
      clock_.time(mixes, Clock::quick);
      mixes.clear();
      for (const ProbedForm& subject : group) {
        count_slots(subject);
        for (const Blocker& blocker : blockers_for(subject))
          mixes.push_back(among(blocker, subject).block);
      }
      clock_.time(mixes, Clock::quick);
      mixes.clear();
      for (const ProbedForm& subject : group)
        for (const Blocker& blocker : blockers_for(subject))
          if (const auto count = count_against(blocker, subject);
              count && miss_of(*count, operation_of(subject.probes->form)) > 1)
            mixes.push_back(among(blocker, subject).block);
      clock_.confirm(mixes);
      for (const ProbedForm& subject : group) place(subject);
    }
  }

 private:
  struct Mix {
    Bytes block;
    float others;  ///< The number of fillers or blockers.
    float copies;
  };

  FormCost cost_of(x86::FormId form) const { return cpu_.cost(cpu_.row_of(form)); }

  Operation operation_of(x86::FormId form) const {
    Operation operation;
    for (const cost::PortUse& use : cost_of(form).uses)
      if (const PortSet ports = cpu_.port_sets()[use.group]; use.cycles > 0 && ports & ~elsewhere_)
        operation[ports] += use.cycles;
    return operation;
  }

  /// Returns false if a cost has no room for that many kinds of micro-op.
  bool set_operation(FormCost& cost, const Operation& operation) const {
    std::vector<cost::PortUse> uses;
    for (const auto& [ports, count] : operation) uses.push_back({group_of(cpu_, ports), count});
    for (const cost::PortUse& use : cost.uses)
      if (use.cycles > 0 && (cpu_.port_sets()[use.group] & ~elsewhere_) == 0) uses.push_back(use);
    if (uses.size() > cost.uses.size()) return false;
    cost.uses = {};
    std::ranges::copy(uses, cost.uses.begin());
    return true;
  }

  std::vector<ProbedForm> choose_subjects(std::span<const FormProbes> forms) {
    std::vector<ProbedForm> subjects;
    std::multimap<std::string, std::size_t> by_operation;
    for (const FormProbes& probes : forms) {
      const std::optional<float> rate = throughput_of(probes, clock_);
      if (!rate || !probes.is_readable || cpu_.row_of(probes.form) == CpuModel::no_row) continue;
      const float cycles = *rate;
      FormCost cost = cost_of(probes.form);
      cost.has_measured_ports &= port_limit(operation_of(probes.form)) <= throughput_slack * cycles;
      set_cost(cpu_, probes.form, cost);
      // Whether the renamer does a move's or an addition's work depends on its neighbours.
      if (cost.has_measured_ports || cycles > slowest_probed || cost.idiom == cost::Idiom::move ||
          cost.idiom == cost::Idiom::addition)
        continue;
      const std::string key = operation_key(x86::forms()[probes.form].name);
      const auto [first, last] = by_operation.equal_range(key);
      const auto same = std::find_if(first, last, [&](const auto& entry) {
        return std::abs(subjects[entry.second].cycles / cycles - 1) < 0.3F;
      });
      if (same != last) {
        subjects[same->second].variants.push_back(probes.form);
        continue;
      }
      by_operation.emplace(key, subjects.size());
      subjects.push_back(subject_of(probes, cycles));
    }
    return subjects;
  }

  ProbedForm subject_of(const FormProbes& probes, float cycles) const {
    // The mixes follow a rounded rate, so that noise does not make each run ask for other blocks.
    const float rate = std::exp2(std::ceil(std::log2(cycles) - 0.2F));
    ProbedForm subject{&probes, cycles, 0, timing::independent_copies(*probes.pattern)};
    subject.copies.resize(std::clamp<std::size_t>(4 / rate, 2, subject.copies.size()));
    subject.least_block = rate * subject.copies.size() * blocked_share;
    for (const timing::Probe& probe : probes.probes)
      if (probe.kind == timing::Probe::destination)
        while (subject.least_block < 1.3F * clock_.cycles(probe.bytes).value_or(0))
          subject.least_block *= 2;
    return subject;
  }

  std::vector<Blocker> blockers_for(const ProbedForm& subject) const {
    const x86::Decoded& decoded = subject.probes->pattern->decoded;
    const Blocker::Kind kind = decoded.info.avx.vector_length == 512     ? Blocker::widest_vector
                               : subject.probes->sample.has(x86::vector) ? Blocker::vector
                                                                         : Blocker::integer;
    std::vector<Blocker> chosen;
    // Blockers that fill the renamer cannot show whether their ports are what is full.
    for (const Blocker& blocker : blockers_)
      if (blocker.kind == kind && std::popcount(blocker.ports) < cpu_.parameters.rename_width)
        chosen.push_back(blocker);
    return chosen;
  }

  Mix among_fillers(const ProbedForm& subject) const {
    const std::size_t count = std::min<std::size_t>(
        subject.least_block / 2 * cpu_.parameters.rename_width, most_blockers);
    // Only a long loop is sure to come from the op cache, and to fill every rename group.
    constexpr std::size_t long_loop = 160;
    const std::size_t times = long_loop / (count + subject.copies.size()) + 1;
    return {as_loop(repeated(interleaved(subject.copies, fillers(), count), times)),
            static_cast<float>(times * count + 1),
            static_cast<float>(times * subject.copies.size())};
  }

  Mix among(const Blocker& blocker, const ProbedForm& subject) const {
    // The blockers must also take longer than renaming them and the copies does.
    const float ports = std::popcount(blocker.ports);
    const float slots = subject.copies.size() * cost_of(subject.probes->form).micro_ops;
    const float cycles =
        std::max(subject.least_block, 1.5F * slots / (cpu_.parameters.rename_width - ports));
    const std::size_t count = std::min<std::size_t>(std::ceil(cycles) * ports, most_blockers);
    return {interleaved(subject.copies, {&blocker.bytes, 1}, count), static_cast<float>(count),
            static_cast<float>(subject.copies.size())};
  }

  /// Returns how many of the other instructions each copy is worth, and how far that may be off.
  std::optional<Count> worth_in(const Mix& mix, float cycles_of_other) const {
    const std::optional<float> cycles = clock_.cycles(mix.block);
    if (!cycles) return std::nullopt;
    return Count{0, std::max((*cycles / cycles_of_other - mix.others) / mix.copies, 0.0F),
                 misplaced_share + timing_noise * mix.others / mix.copies};
  }

  std::optional<Count> count_against(const Blocker& blocker, const ProbedForm& subject) const {
    std::optional<Count> count = worth_in(among(blocker, subject), blocker.cycles);
    if (!count) return std::nullopt;
    const float turns = std::round(blocker.cycles * std::popcount(blocker.ports));
    return Count{blocker.ports, count->micro_ops * turns, count->doubt * turns};
  }

  void count_slots(const ProbedForm& subject) {
    constexpr float most_decoded = 4;  // Microcode stalls the front end, which looks like slots.
    if (filler_cycles_ == 0) return;
    const std::optional<Count> count = worth_in(among_fillers(subject), filler_cycles_);
    if (!count) return;
    const float slots = std::max(std::round(count->micro_ops), 1.0F);
    FormCost cost = cost_of(subject.probes->form);
    if (slots > most_decoded || std::abs(count->micro_ops - cost.micro_ops) < count->doubt ||
        std::abs(count->micro_ops - slots) > misplaced_share / 2 ||
        subject.probes->sample.has(x86::wide_constants | x86::changes_length))
      return;
    cost.micro_ops = slots;
    set_cost(cpu_, subject.probes->form, cost);
    for (const x86::FormId form : subject.variants) {
      cost = cost_of(form);
      cost.micro_ops = slots;
      set_cost(cpu_, form, cost);
    }
  }

  /// Each takes a rename slot, unless the model knows better. A plain access's slot has none.
  float most_micro_ops(const ProbedForm& subject) const {
    const Operation operation = operation_of(subject.probes->form);
    const float slots = cost_of(subject.probes->form).micro_ops;
    return std::max(total_of(operation), operation.empty() ? slots - 1 : slots);
  }

  Operation best_operation(Operation operation, std::span<const Count> counts,
                           const ProbedForm& subject) const {
    const Operation first = operation;
    const float most = most_micro_ops(subject);
    // A micro-op can hide in a gap among the blockers, so only a throughput or a slot removes one.
    const bool may_shrink = subject.probes->sample.has(x86::loads | x86::stores) ||
                            port_limit(first) > throughput_slack * subject.cycles;
    const float fewest =
        may_shrink ? 0 : std::min(total_of(first), cost_of(subject.probes->form).micro_ops);
    const auto loss_of = [&](const Operation& trial) {
      if (total_of(trial) < fewest || total_of(trial) > most) return INFINITY;
      const float limit = port_limit(trial) / subject.cycles;
      // Many things can make a form slower than its ports, but nothing can make it quicker.
      float loss = limit > throughput_slack ? 2 + limit : 0.5F * std::max(0.85F - limit, 0.0F);
      for (const Count& count : counts) loss += std::max(miss_of(count, trial) - 0.5F, 0.0F);
      for (const PortSet ports : known_sets_) {
        const auto in = [&](const Operation& of) { return of.contains(ports) ? of.at(ports) : 0; };
        loss += price_of_edit * std::abs(in(trial)-in(first));
      }
      return loss;
    };
    PortSet in_reach = 0;
    std::vector<PortSet> targets = {0};
    for (const Count& count : counts) {
      in_reach |= count.ports;
      targets.push_back(count.ports);
    }
    // Vector forms have sets that no blocker has, such as p0/p5 on Intel's cores.
    for (const PortSet ports : known_sets_)
      if ((ports & ~in_reach) == 0 && subject.probes->sample.has(x86::vector))
        targets.push_back(ports);

    for (float least = loss_of(operation), before = INFINITY;
         least < std::exchange(before, least);) {
      const Operation present = operation;
      std::vector<PortSet> sources = {0};
      for (const auto& [ports, count] : present) sources.push_back(ports);
      for (const PortSet from : sources)
        for (const PortSet to : targets) {
          Operation trial = present;
          if (from != 0 && --trial[from] <= 0) trial.erase(from);
          if (to != 0) ++trial[to];
          if (const float loss = loss_of(trial); loss < least - 1e-3F) {
            least = loss;
            operation = trial;
          }
        }
    }
    return operation;
  }

  void place(const ProbedForm& subject) {
    // A scheduler that is nearly full wastes cycles, which look like more micro-ops than there are.
    const float most = most_micro_ops(subject);
    std::vector<Count> counts;
    for (const Blocker& blocker : blockers_for(subject)) {
      const std::optional<Count> count = count_against(blocker, subject);
      if (!count) return;
      counts.push_back(*count);
      if (std::popcount(blocker.ports) > 1)
        counts.back().micro_ops = std::min(count->micro_ops, most);
    }
    if (counts.empty()) return;
    const auto explains = [&](const Operation& operation) {
      return port_limit(operation) <= throughput_slack * subject.cycles &&
             std::ranges::all_of(
                 counts, [&](const Count& count) { return miss_of(count, operation) <= 1; });
    };
    Operation operation = operation_of(subject.probes->form);
    if (!explains(operation)) operation = best_operation(operation, counts, subject);
    const auto give = [&](x86::FormId form, bool is_measured) {
      FormCost cost = cost_of(form);
      cost.has_measured_ports = is_measured;
      if (operation == operation_of(form) || set_operation(cost, operation))
        set_cost(cpu_, form, cost);
    };
    // Counts that nothing explains come from another limit, and must not distort the port
    // assignment.
    if (!explains(operation)) return;
    give(subject.probes->form, true);
    for (const x86::FormId form : subject.variants) give(form, false);
  }

  CpuModel& cpu_;
  std::span<const Blocker> blockers_;
  Clock& clock_;
  PortSet elsewhere_;
  std::vector<PortSet> known_sets_;
  float filler_cycles_ = 0;
};

}  // namespace

void probe_ports(CpuModel& cpu, std::span<const Blocker> blockers,
                 std::span<const FormProbes> forms, Clock& clock) {
  PortProber(cpu, blockers, clock).run(forms);
}

}  // namespace cyclecast::training
