// Interprets a loop of byte code on a stack.
#include "kernel.h"

enum { push, load, store, add, multiply, modulo, less, jump_if, halt };

static long long run(const int* code) {
  long long stack[8] = {0}, variables[2] = {0, 1};
  for (int top = 0, at = 0;;) {
    if (top >= 8) return -1;
    switch (code[at++]) {
      case push: stack[top++] = code[at++]; break;
      case load: stack[top++] = variables[code[at++]]; break;
      case store: variables[code[at++]] = stack[--top]; break;
      case add: top--, stack[top - 1] += stack[top]; break;
      case multiply: top--, stack[top - 1] *= stack[top]; break;
      case modulo:
        if (stack[--top] == 0) return -1;
        stack[top - 1] %= stack[top];
        break;
      case less: top--, stack[top - 1] = stack[top - 1] < stack[top]; break;
      case jump_if: at = stack[--top] ? code[at] : at + 1; break;
      default: return variables[1];
    }
  }
}

static long long kernel(void) {
  const int factor = 2 + below(99);
  const int code[] = {load, 1,    push,   factor, multiply, push, 65521, modulo, store,
                      1,    load, 0,      push,   1,        add,  store, 0,      load,
                      0,    push, 300000, less,   jump_if,  0,    halt};
  return run(code);
}
