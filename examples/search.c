/* A small stochastic superoptimizer, with cyclecast as its cost function.
 *
 *   example-search 'mov eax, edi; imul eax, eax, 45'
 *
 * It takes a function from edi and esi to eax, and looks for a faster one. It edits one instruction
 * at a time, and keeps an edit by the Metropolis rule, on the editor's cost plus a penalty for
 * wrong bits. Candidates run natively on test inputs. The simulator ranks the best that it found,
 * and the clock judges the first few.
 *
 * Tests are not a proof. A result may be wrong for an input that no test had, so verify it.
 */
#include <ctype.h>
#include <cyclecast/cyclecast.h>
#include <cyclecast/lab.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

static const char usage[] =
    "Usage: example-search [OPTIONS] 'INSTRUCTION; INSTRUCTION...'\n"
    "  --seconds S   of CPU time to search for (default: 2)\n"
    "  --edits N     or stop after so many, which gives the same result every time\n"
    "  --throughput  make independent calls fast, and not a chain of calls\n"
    "  --mcpu CPU    or --model FILE: whose costs to use (default: this CPU's)\n"
    "  --count       use the number of instructions as the cost\n"
    "  --no-timing   only list the finalists\n"
    "  --seed N";

/* %a, %b and %c are registers: %A is %a with 64 bits, and %l with 8. %k is a constant, and %s the
 * same as the count of a shift. None of these can fault. The last few need BMI1. */
/* clang-format off */
static const char* const templates[] = {
    "mov %a, %b", "add %a, %b", "sub %a, %b", "and %a, %b", "or %a, %b", "xor %a, %b",
    "mov %a, %k", "add %a, %k", "sub %a, %k", "and %a, %k", "or %a, %k", "xor %a, %k",
    "adc %a, %b", "sbb %a, %b", "cmp %a, %b", "test %a, %b", "imul %a, %b", "imul %a, %b, %k",
    "neg %a", "not %a", "shl %a, %s", "shr %a, %s", "sar %a, %s", "rol %a, %s",
    "lea %a, [%B + %k]", "lea %a, [%B + %C]", "lea %a, [%B + 2*%C]", "lea %a, [%B + 4*%C]",
    "lea %a, [%B + 8*%C]", "lea %a, [%B + %C + %k]", "lea %a, [%B + 4*%C + %k]",
    "cmove %a, %b", "cmovs %a, %b", "cmovl %a, %b", "cmovg %a, %b", "cmovb %a, %b",
    "setne %l", "setg %l", "setb %l",
    "andn %a, %b, %c", "blsr %a, %b", "blsi %a, %b", "blsmsk %a, %b"};
/* clang-format on */

enum {
  template_count = sizeof templates / sizeof *templates,
  bmi_templates = 4,
  register_count = 5,
  most_constants = 16,
  choice_count = template_count * register_count * register_count * register_count * most_constants,
  longest_text = 48,
  longest_encoding = 15,
  longest_function = 16,
  glue_length = 2,
  longest_block = longest_function + glue_length,
  first_tests = 16,
  most_tests = 64,
  thorough_tests = 100000,
  steps_per_climb = 50000,
  kept_count = 24,
  finalist_count = 5
};

/* An instruction is chosen by five numbers, so that an edit can change just one of them. */
enum { template_field, a_field, b_field, c_field, constant_field, field_count };
typedef struct {
  uint8_t fields[field_count];
} choice;

/* Everything about an instruction is worked out once, before the search. */
typedef struct {
  cyclecast_instruction decoded;
  uint64_t reads, writes, spoils; /* Registers are the low half, and flags the high half. */
  uint8_t bytes[longest_encoding], size;
  choice chosen;
  char text[longest_text];
} instruction;

typedef struct {
  int length;
  const instruction* at[longest_block];
  float cost;
} function;

typedef struct {
  uint32_t x, y, result;
} test;

typedef uint32_t (*native)(uint32_t x, uint32_t y);

static cyclecast_predictor* predictor;
static int counts_instructions, constant_count;
static int32_t constants[most_constants];
static int field_sizes[field_count] = {template_count, register_count, register_count,
                                       register_count};
static instruction pool[choice_count], glue[glue_length];
static const instruction* instruction_of[choice_count];
static test tests[most_tests], thorough[thorough_tests];
static int test_count;
static function kept[kept_count]; /* These are the cheapest correct ones so far, in order. */
static int kept_length;
static uint64_t random_state = 1;

static void die(const char* message) {
  fprintf(stderr, "%s\n", message);
  exit(1);
}

/* This is Knuth's linear congruential generator. Only its high bits are random enough. */
static uint32_t random_bits(void) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return random_state >> 32;
}
static int below(int limit) { return (int)((uint64_t)random_bits() * limit >> 32); }
static float fraction(void) { return (float)((random_bits() + 1.0) / 0x1p32); }

/* ---- The instructions ---- */

static int number_of(choice chosen) {
  int number = 0;
  for (int i = 0; i < field_count; ++i) number = number * field_sizes[i] + chosen.fields[i];
  return number;
}

/* Writes the instruction, and returns the choice with 0 in each field that it does not use. */
static choice write_text(choice chosen, char* out) {
  static const char* const names[][register_count] = {{"eax", "ecx", "edx", "esi", "edi"},
                                                      {"rax", "rcx", "rdx", "rsi", "rdi"},
                                                      {"al", "cl", "dl", "sil", "dil"}};
  choice used = {{chosen.fields[template_field]}};
  for (const char* at = templates[chosen.fields[template_field]]; *at; ++at) {
    if (*at != '%') {
      out += sprintf(out, "%c", *at);
      continue;
    }
    const char mark = *++at;
    const int field = strchr("ks", mark) ? constant_field
                      : mark == 'l'      ? a_field
                                         : a_field + tolower(mark) - 'a';
    const int value = used.fields[field] = chosen.fields[field];
    if (field == constant_field)
      out += sprintf(out, "%d", mark == 's' ? constants[value] & 31 : constants[value]);
    else
      out += sprintf(out, "%s", names[mark == 'l' ? 2 : !!isupper(mark)][value]);
  }
  return used;
}

/* Fills in `list` from the assembly, all but its texts and choices, and returns its length. */
static int assemble(const char* text, instruction* list, int room) {
  static uint8_t code[choice_count * longest_encoding];
  char error[200];
  const size_t size = cyclecast_assemble(text, code, sizeof code, error, sizeof error);
  if (size == 0) die(error);
  int length = 0;
  for (size_t at = 0; at < size; at += list[length++].size) {
    if (length == room) die("the function is too long");
    const cyclecast_effects effects = cyclecast_effects_of(code + at, size - at);
    if (effects.status != CYCLECAST_OK) die(cyclecast_status_text(effects.status));
    instruction* one = &list[length];
    one->reads = (uint32_t)effects.registers_read | (uint64_t)effects.flags_read << 32;
    one->writes = (uint32_t)effects.registers_written | (uint64_t)effects.flags_written << 32;
    one->spoils = (uint64_t)effects.flags_undefined << 32;
    one->size = effects.length;
    memcpy(one->bytes, code + at, one->size);
    cyclecast_decode(predictor, one->bytes, one->size, &one->decoded, 1);
  }
  return length;
}

static void add_constants_in(const char* text) {
  for (char* at = (char*)text; *at; ++at) {
    if (!isdigit(*at) || (at > text && isalnum(at[-1]))) continue;
    const int32_t value = (int32_t)strtoll(at - (at > text && at[-1] == '-'), &at, 0);
    int i = 0;
    while (i < constant_count && constants[i] != value) ++i;
    if (i == most_constants) die("the function has too many constants");
    if (i == constant_count) constants[constant_count++] = value;
    --at;
  }
}

/* Makes every instruction that the search may use, and returns `source` in terms of them. */
static function make_pool(const char* source) {
  static char text[choice_count * longest_text];
  add_constants_in("0 1 -1 2 3 31");
  add_constants_in(source);
  field_sizes[constant_field] = constant_count;
  if (!__builtin_cpu_supports("bmi")) field_sizes[template_field] -= bmi_templates;
  int size = 0;
  char* end = text + sprintf(text, ".intel_syntax noprefix\n");
  for (int number = 0;; ++number) {
    choice chosen;
    int rest = number;
    for (int i = field_count; i-- > 0; rest /= field_sizes[i])
      chosen.fields[i] = rest % field_sizes[i];
    if (rest > 0) break;
    pool[size].chosen = write_text(chosen, pool[size].text);
    const int same = number_of(pool[size].chosen);
    instruction_of[number] = same < number ? instruction_of[same] : &pool[size];
    if (same == number) end += sprintf(end, "%s\n", pool[size++].text);
  }
  assemble(text, pool, size);

  instruction given[longest_function];
  function start = {assemble(source, given, longest_function)};
  for (int i = 0; i < start.length; ++i) {
    for (int j = size; j-- > 0;)
      if (pool[j].size == given[i].size && !memcmp(pool[j].bytes, given[i].bytes, given[i].size))
        start.at[i] = &pool[j];
    if (start.at[i]) continue;
    fprintf(stderr, "instruction %d: ", i + 1);
    die("it is not among the templates in search.c, or uses a register other than eax, ecx, edx, "
        "esi and edi");
  }
  return start;
}

/* ---- Candidates ---- */

/* Leaves out what eax does not depend on. Returns 0 if the rest uses a value that is not set. */
static int keep_live(const function* whole, function* live) {
  const instruction* backwards[longest_function];
  uint64_t needed = 1U << CYCLECAST_RAX;
  int length = 0;
  for (int i = whole->length; i-- > 0;) {
    const instruction* one = whole->at[i];
    if (!(one->writes & needed)) continue;
    if (one->spoils & needed) return 0;
    needed = (needed & ~one->writes) | one->reads;
    backwards[length++] = one;
  }
  for (live->length = 0; length > 0;) live->at[live->length++] = backwards[--length];
  return !(needed & ~(uint64_t)(1U << CYCLECAST_RDI | 1U << CYCLECAST_RSI));
}

static int is_same(const function* a, const function* b) {
  for (int i = 0; i < a->length && a->length == b->length; ++i)
    if (memcmp(a->at[i]->bytes, b->at[i]->bytes, longest_encoding) != 0) return 0;
  return a->length == b->length;
}

/* A block is costed and timed as if it were repeated. The glue sets the next call's arguments. */
static function with_glue(function body) {
  for (int i = 0; i < glue_length; ++i) body.at[body.length++] = &glue[i];
  return body;
}

static size_t encode(function code, uint8_t* out) {
  size_t size = 0;
  for (int i = 0; i < code.length; size += code.at[i++]->size)
    memcpy(out + size, code.at[i]->bytes, code.at[i]->size);
  return size;
}

static size_t decode(function code, cyclecast_instruction* out) {
  for (int i = 0; i < code.length; ++i) out[i] = code.at[i]->decoded;
  return code.length;
}

static float value_of(cyclecast_cost cost) {
  return cost.status == CYCLECAST_OK ? cost.cost : INFINITY;
}

static float cost_of(function body) {
  if (counts_instructions) return (float)body.length;
  cyclecast_instruction block[longest_block];
  const size_t length = decode(with_glue(body), block);
  return value_of(cyclecast_search_cost_decoded(predictor, block, length, CYCLECAST_UNROLLED));
}

/* The result can be called until the next call of this. */
static native compile(function code) {
  enum { page_size = 4096, ret = 0xc3 };
  static uint8_t* page;
  if (!page)
    page = mmap(NULL, page_size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS,
                -1, 0);
  if (page == MAP_FAILED) die("this system does not let a program run the code that it makes");
  page[encode(code, page)] = ret;
  native entry;
  memcpy((void*)&entry, (const void*)&page, sizeof entry);
  return entry;
}

/* Returns how many bits the function gets wrong in the mean, or any figure over the limit. */
static float wrong_bits(function code, float limit) {
  const native run = compile(code);
  int wrong = 0;
  for (int i = 0; i < test_count && (float)wrong <= limit * (float)test_count; ++i)
    wrong += __builtin_popcount(run(tests[i].x, tests[i].y) ^ tests[i].result);
  return (float)wrong / (float)test_count;
}

/* Mistakes hide at the edges: small numbers, powers of two, and their neighbours. */
static uint32_t random_input(void) {
  const uint32_t kinds[] = {random_bits(),
                            random_bits() >> below(32),
                            random_bits() << below(32),
                            (1U << below(32)) + below(3) - 1,
                            below(3),
                            (1U << 31) + below(3) - 1};
  const uint32_t input = kinds[below(sizeof kinds / sizeof *kinds)];
  return below(2) ? input : -input;
}

static void make_tests(function start) {
  const native run = compile(start);
  for (int i = 0; i < thorough_tests; ++i) {
    const uint32_t x = random_input(), y = below(16) ? random_input() : x + below(3) - 1;
    thorough[i] = (test){x, y, run(x, y)};
  }
  for (; test_count < first_tests; ++test_count) tests[test_count] = thorough[test_count];
}

/* Keeps the function if it is among the cheapest. Returns 0 if it turns out to be wrong, and the
 * input that showed this joins the quick tests. */
static int offer(function live) {
  live.cost = cost_of(live);
  if (kept_length == kept_count && live.cost >= kept[kept_count - 1].cost) return 1;
  for (int i = 0; i < kept_length; ++i)
    if (is_same(&kept[i], &live)) return 1;
  const native run = compile(live);
  for (const test* one = thorough; one < thorough + thorough_tests; ++one) {
    if (run(one->x, one->y) == one->result) continue;
    tests[test_count < most_tests ? test_count++ : below(most_tests)] = *one;
    return 0;
  }
  int place = kept_length < kept_count ? kept_length++ : kept_count - 1;
  for (; place > 0 && kept[place - 1].cost > live.cost; --place) kept[place] = kept[place - 1];
  kept[place] = live;
  return 1;
}

/* ---- The search ---- */

/* Returns a neighbour of the instruction or, without one, any instruction. */
static const instruction* random_instruction(const instruction* near) {
  choice chosen;
  const int changed = below(field_count);
  for (int i = 0; i < field_count; ++i)
    chosen.fields[i] = near && i != changed ? near->chosen.fields[i] : below(field_sizes[i]);
  return instruction_of[number_of(chosen)];
}

/* Makes one random edit, both to the function and in the editor. Returns 0 if it made none. */
static int mutate(function* code, cyclecast_editor* editor) {
  const int i = below(code->length), j = below(code->length + 1);
  const instruction* const old = code->at[i];
  switch (below(8)) {
    case 0:
      if (code->length == longest_function) return 0;
      for (int k = code->length++; k > j; --k) code->at[k] = code->at[k - 1];
      code->at[j] = random_instruction(NULL);
      return !editor || cyclecast_editor_insert(editor, j, &code->at[j]->decoded) == CYCLECAST_OK;
    case 1:
      if (code->length == 1) return 0;
      for (int k = i + 1; k < code->length; ++k) code->at[k - 1] = code->at[k];
      --code->length;
      return !editor || cyclecast_editor_erase(editor, i) == CYCLECAST_OK;
    case 2:
      if (j == code->length || i == j) return 0;
      code->at[i] = code->at[j];
      code->at[j] = old;
      return !editor || cyclecast_editor_swap(editor, i, j) == CYCLECAST_OK;
    default:
      code->at[i] = random_instruction(below(3) ? old : NULL);
      if (code->at[i] == old) return 0;
      return !editor || cyclecast_editor_replace(editor, i, &code->at[i]->decoded) == CYCLECAST_OK;
  }
}

/* Walks from a correct function. `unit` is the cost of a typical instruction. Each walk draws its
 * own temperature and price of a wrong bit, so nothing is tuned to one cost or one function. */
static void climb(function current, float unit) {
  const float temperature = unit * powf(10, fraction() - 1) * 2;
  const float price_of_bit = temperature * powf(10, fraction() - 1) * 4;
  cyclecast_instruction block[longest_block];
  const size_t length = decode(with_glue(current), block);
  cyclecast_editor* editor =
      counts_instructions ? NULL
                          : cyclecast_editor_new(predictor, block, length, CYCLECAST_UNROLLED);
  if (!editor && !counts_instructions) die("out of memory");
  function live = current, next_live = current;
  float wrong = 0, energy = current.cost;
  for (int step = 0; step < steps_per_climb; ++step) {
    function next = current;
    if (!mutate(&next, editor)) continue;
    /* With the dice thrown first, most edits are rejected before they are costed in full or run. */
    const float limit = energy - temperature * logf(fraction());
    float cost = INFINITY;
    if (keep_live(&next, &next_live))
      cost = editor ? value_of(cyclecast_editor_cost(editor, limit)) : (float)next.length;
    const int is_new = cost <= limit && !is_same(&next_live, &live);
    const float next_wrong = is_new ? wrong_bits(next_live, (limit - cost) / price_of_bit) : wrong;
    if (cost + price_of_bit * next_wrong > limit) {
      cyclecast_editor_undo(editor);
      continue;
    }
    current = next;
    live = next_live;
    wrong = is_new && next_wrong == 0 && !offer(live) ? wrong_bits(live, INFINITY) : next_wrong;
    energy = cost + price_of_bit * wrong;
  }
  cyclecast_editor_free(editor);
}

static long search(function start, double seconds, long edits) {
  offer(start);
  start.cost = kept[0].cost;
  if (isinf(start.cost)) die("the model's CPU lacks one of the function's instructions");
  const clock_t began = clock();
  long steps = 0;
  for (; edits > 0 ? steps < edits : (double)(clock() - began) < seconds * CLOCKS_PER_SEC;
       steps += steps_per_climb)
    climb(below(4) ? kept[below(kept_length)] : start, start.cost / (float)start.length);
  return steps;
}

/* ---- The finalists ---- */

static void rank_by_simulator(void) {
  for (int i = 0; i < kept_length; ++i) {
    function one = kept[i];
    uint8_t bytes[longest_block * longest_encoding];
    const cyclecast_prediction result =
        cyclecast_simulate(predictor, bytes, encode(with_glue(one), bytes));
    one.cost = result.status == CYCLECAST_OK ? result.cycles : INFINITY;
    int place = i;
    for (; place > 0 && kept[place - 1].cost > one.cost; --place) kept[place] = kept[place - 1];
    kept[place] = one;
  }
}

static void print(const char* title, function code, double cycles) {
  printf("%-9s", title);
  if (cycles > 0) printf("%5.2f cycles  ", cycles);
  for (int i = 0; i < code.length; ++i)
    printf("%s%s", code.at[i]->text, i + 1 < code.length ? "; " : "\n");
}

static void judge(function start, int is_timed) {
  function all[1 + finalist_count] = {start};
  int count = 1, winner = 0;
  for (; count <= finalist_count && count <= kept_length; ++count) all[count] = kept[count - 1];
  uint8_t bytes[1 + finalist_count][longest_block * longest_encoding];
  cyclecast_code codes[1 + finalist_count];
  cyclecast_measurement timed[1 + finalist_count] = {{0}};
  char error[200];
  for (int i = 0; i < count; ++i)
    codes[i] = (cyclecast_code){bytes[i], encode(with_glue(all[i]), bytes[i])};
  if (is_timed &&
      cyclecast_measure_many(codes, count, NULL, timed, error, sizeof error) != (size_t)count)
    die(error);
  for (int i = 0; i < count; ++i) {
    print(i == 0 ? "start" : "finalist", all[i], timed[i].cycles);
    if (timed[i].cycles < timed[winner].cycles) winner = i;
  }
  if (is_timed) print("winner", all[winner], timed[winner].cycles);
  if (is_timed && !timed[winner].is_clean) puts("The core was noisy, so the timings are rough.");
  printf("Each passed %d tests. Tests are not a proof.\n", thorough_tests);
}

int main(int argc, char** argv) {
  static const struct option options[] = {
      {"seconds", 1, NULL, 's'}, {"throughput", 0, NULL, 't'}, {"mcpu", 1, NULL, 'p'},
      {"model", 1, NULL, 'm'},   {"count", 0, NULL, 'c'},      {"no-timing", 0, NULL, 'n'},
      {"seed", 1, NULL, 'r'},    {"edits", 1, NULL, 'e'},      {NULL, 0, NULL, 0}};
  const char *cpu = NULL, *path = NULL, *glue_text = "mov edi, eax; mov esi, eax";
  double seconds = 2;
  long edits = 0;
  int is_timed = 1;
  for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
    char* rest = "";
    switch (option) {
      case 's': seconds = strtod(optarg, &rest); break;
      case 'e': edits = strtol(optarg, &rest, 0); break;
      case 't': glue_text = "mov edi, ebx; mov esi, ebp"; break;
      case 'p': cpu = optarg; break;
      case 'm': path = optarg; break;
      case 'c': counts_instructions = 1; break;
      case 'n': is_timed = 0; break;
      case 'r': random_state = strtoull(optarg, &rest, 0); break;
      default: die(usage);
    }
    if (*rest) die(usage);
  }
  if (optind != argc - 1) die(usage);

  char error[200];
  cyclecast_model* model = path ? cyclecast_model_load(path, error, sizeof error)
                                : cyclecast_model_for_cpu(cpu, error, sizeof error);
  predictor = cyclecast_predictor_new(model);
  if (!predictor) die(model ? "out of memory" : error);
  assemble(glue_text, glue, glue_length);
  const function given = make_pool(argv[optind]);
  function start;
  if (!keep_live(&given, &start)) die("the function must set eax, from nothing but edi and esi");
  make_tests(start);
  printf("Tried %ld edits, for %s.\n", search(start, seconds, edits), cyclecast_model_cpu(model));
  if (!counts_instructions) rank_by_simulator();
  judge(given, is_timed);
  cyclecast_predictor_free(predictor);
  cyclecast_model_free(model);
  return 0;
}
