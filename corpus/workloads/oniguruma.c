// Prints where a pattern matches in each line of standard input.
#include <oniguruma.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  OnigEncoding encoding = ONIG_ENCODING_UTF8;
  OnigRegex regex;
  if (argc != 2 || onig_initialize(&encoding, 1)) return 1;
  const UChar* pattern = (UChar*)argv[1];
  if (onig_new(&regex, pattern, pattern + strlen(argv[1]), 0, encoding, ONIG_SYNTAX_RUBY, NULL))
    return 1;
  OnigRegion* groups = onig_region_new();
  for (UChar line[4096]; fgets((char*)line, sizeof line, stdin);) {
    const UChar* end = line + strlen((char*)line);
    if (onig_search(regex, line, end, line, end, groups, 0) >= 0)
      printf("%d %d\n", groups->beg[0], groups->end[groups->num_regs - 1]);
  }
  onig_free(regex);
}
