// Control flow that a pass can easily break: a coroutine, a computed goto, an irreducible loop.
#include <coroutine>
#include <cstdio>

namespace {

struct Generator {
  struct promise_type {  // NOLINT(readability-identifier-naming)
    int value;
    Generator get_return_object() { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int next) {
      value = next;
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}
  };
  using Handle = std::coroutine_handle<promise_type>;
  Handle handle;
};

Generator odd_numbers(int limit) {
  for (int i = 0; i < limit; i++)
    if (i % 2) co_yield i;
}

int interpret(const char* code) {
  static void* const operations[] = {&&add, &&twice, &&stop};
  int value = 0;
  goto* operations[*code++ - '0'];
add:
  value += value > 4 ? 1 : 3;
  goto* operations[*code++ - '0'];
twice:
  value *= 2;
  goto* operations[*code++ - '0'];
stop:
  return value;
}

int irreducible(int n) {
  int steps = 0;
  if (n % 2) goto middle;
  while (n > 0) {
    steps += 2;
  middle:
    n -= ++steps;
  }
  return steps;
}

}  // namespace

int main(int argc, char**) {
  const Generator::Handle numbers = odd_numbers(10 * argc).handle;
  int sum = 0;
  for (numbers.resume(); !numbers.done(); numbers.resume()) sum += numbers.promise().value;
  numbers.destroy();
  std::printf("%d %d %d\n", sum, interpret("01012"), irreducible(20 + argc));
}
