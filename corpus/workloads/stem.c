// Prints the stem of each English word of its input.
#include <stdio.h>
#include <string.h>

#include "runtime/api.h"
// This header needs the one above.
#include "english.h"

int main(void) {
  struct SN_env* stemmer = english_create_env();
  for (char word[100]; scanf("%99s", word) == 1;) {
    SN_set_current(stemmer, (int)strlen(word), (const symbol*)word);
    english_stem(stemmer);
    printf("%.*s\n", stemmer->l, (const char*)stemmer->p);
  }
  return 0;
}
