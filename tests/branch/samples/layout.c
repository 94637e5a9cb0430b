// Many branches, and no call of a function that the file defines.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char** words) {
  long total = 0;
  for (int i = 0; i < count; ++i) {
    const char* word = words[i];
    if (word[0] == '-') {
      switch (word[1]) {
        case 'n': total += strtol(word + 2, NULL, 10); break;
        case 'x': total += strtol(word + 2, NULL, 16); break;
        case 'p': printf("%ld\n", total); break;
        case 'q': return 0;
        default: fprintf(stderr, "unknown option %s\n", word); return 1;
      }
    } else if (strchr(word, '=')) {
      char* copy = strdup(word);
      if (!copy) return 2;
      if (putenv(copy) != 0) perror(word);
    } else if (getenv(word)) {
      total += total > 100 ? puts(word) : atol(getenv(word));
    }
  }
  return total < 0;
}
