/* A stochastic search with cyclecast as its cost function.
 *
 * The code to improve updates a running hash: rax = 9*rax + 3*rcx + 8*rdx + 5*rbx + 2*rsi + 4*rdi.
 * A candidate chooses the order of the terms, how the sum is bracketed, and the instructions for
 * each product, so every candidate computes the same value. The search anneals on the predicted
 * cycles, and `cyclecast measure` then times the start and the winner.
 *
 * Usage: example-search [CPU]     With a CPU named, nothing is timed.
 */
#include <cyclecast/cyclecast.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { terms = 6, steps = 20000, most_bytes = 128 };
enum { rax, rcx, rdx, rbx, rsi = 6, rdi, r8 };

static const int sources[terms] = {rax, rcx, rdx, rbx, rsi, rdi};
static const int factors[terms] = {9, 3, 8, 5, 2, 4};

typedef struct {
  int order[terms];
  int uses_imul[terms];
  int join[terms - 1]; /* Step i adds the partial sums join[i] and join[i] + 1 of those left. */
} candidate;

typedef struct {
  uint8_t bytes[most_bytes];
  size_t size;
} code;

static void emit(code* out, int byte) { out->bytes[out->size++] = (uint8_t)byte; }

/* An instruction on two 64-bit registers, in its ModRM's reg and r/m fields. */
static void emit_pair(code* out, int opcode, int reg, int rm) {
  emit(out, 0x48 | (reg >> 3) << 2 | rm >> 3);
  emit(out, opcode);
  emit(out, 0xc0 | (reg & 7) << 3 | (rm & 7));
}

static void emit_product(code* out, int target, int term, int uses_imul) {
  const int source = sources[term];
  const int factor = factors[term];
  const int shift = __builtin_ctz(factor & ~1);
  if (uses_imul) {
    emit_pair(out, 0x6b, target, source);
    emit(out, factor);
  } else if (factor & 1) { /* lea target, [source + source * (factor - 1)] */
    emit(out, 0x4c);
    emit(out, 0x8d);
    emit(out, (target & 7) << 3 | 4);
    emit(out, shift << 6 | source << 3 | source);
  } else { /* mov, shl */
    emit_pair(out, 0x8b, target, source);
    emit_pair(out, 0xc1, 4, target);
    emit(out, shift);
  }
}

static code encode(const candidate* choice) {
  code out = {{0}, 0};
  int sums[terms];
  for (int i = 0; i < terms; ++i) {
    sums[i] = r8 + i;
    emit_product(&out, sums[i], choice->order[i], choice->uses_imul[choice->order[i]]);
  }
  for (int left = terms; left > 1; --left) {
    const int at = choice->join[terms - left];
    emit_pair(&out, 0x03, sums[at], sums[at + 1]); /* add */
    for (int i = at + 1; i < left - 1; ++i) sums[i] = sums[i + 1];
  }
  emit_pair(&out, 0x8b, rax, sums[0]); /* mov */
  return out;
}

static int below(int limit) { return (int)(lrand48() % limit); }

static candidate rewrite(candidate choice) {
  const int kind = below(3);
  const int i = below(terms - 1);
  if (kind == 0) { /* Reorder. */
    const int term = choice.order[i];
    choice.order[i] = choice.order[i + 1];
    choice.order[i + 1] = term;
  } else if (kind == 1) { /* Re-associate. */
    choice.join[i] = below(terms - 1 - i);
  } else { /* Choose other instructions. */
    choice.uses_imul[below(terms)] ^= 1;
  }
  return choice;
}

static float cycles_of(cyclecast_predictor* predictor, const candidate* choice) {
  const code block = encode(choice);
  const cyclecast_prediction prediction = cyclecast_predict(predictor, block.bytes, block.size);
  return prediction.status == CYCLECAST_OK ? prediction.cycles : INFINITY;
}

static candidate anneal(cyclecast_predictor* predictor, candidate current) {
  candidate best = current;
  float current_cycles = cycles_of(predictor, &current);
  float best_cycles = current_cycles;
  for (int step = 0; step < steps; ++step) {
    const candidate next = rewrite(current);
    const float cycles = cycles_of(predictor, &next);
    const double temperature = 1 - (double)step / steps;
    if (drand48() >= exp((current_cycles - cycles) / temperature)) continue;
    current = next;
    current_cycles = cycles;
    if (cycles < best_cycles) {
      best = next;
      best_cycles = cycles;
    }
  }
  return best;
}

/* Returns whether the timing, if there was one, failed. */
static int show(const char* title, cyclecast_predictor* predictor, candidate choice, int time_it) {
  const code block = encode(&choice);
  char hex[2 * most_bytes + 1] = "";
  for (size_t i = 0; i < block.size; ++i) snprintf(hex + 2 * i, 3, "%02x", block.bytes[i]);
  printf("%s: %.2f cycles predicted for %s\n", title, cycles_of(predictor, &choice), hex);
  fflush(stdout);
  char command[sizeof hex + 32];
  snprintf(command, sizeof command, "cyclecast measure --hex %s", hex);
  return time_it && system(command) != 0; /* NOLINT(bugprone-command-processor): only hex. */
}

int main(int argc, char** argv) {
  char error[200];
  cyclecast_model* model = cyclecast_model_for_cpu(argc > 1 ? argv[1] : NULL, error, sizeof error);
  cyclecast_predictor* predictor = model ? cyclecast_predictor_new(model) : NULL;
  if (!predictor) {
    fprintf(stderr, "%s\n", model ? "out of memory" : error);
    return 1;
  }
  srand48(1);
  const candidate start = {{0, 1, 2, 3, 4, 5}, {1, 1, 1, 1, 1, 1}, {0}};
  int failed = show("start", predictor, start, argc == 1);
  failed |= show("winner", predictor, anneal(predictor, start), argc == 1);
  cyclecast_predictor_free(predictor);
  cyclecast_model_free(model);
  return failed;
}
