// Takes the parameters of a game and a seed, and prints a few new puzzles.
#include <stdio.h>
#include <string.h>

#include "puzzles.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  game_params* parameters = thegame.default_params();
  thegame.decode_params(parameters, argv[1]);
  random_state* random = random_new(argv[2], (int)strlen(argv[2]));
  for (int i = 0; i < 3; i++) {
    char* solution = NULL;
    puts(thegame.new_desc(parameters, random, &solution, false));
  }
  return 0;
}
