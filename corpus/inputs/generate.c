// generate KIND SEED prints one of the corpus's synthetic inputs.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t state;

static int below(int limit) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (int)((state >> 33) % limit);
}

static double unit(void) { return below(1 << 30) / (double)(1 << 30); }

// Ten seconds of plucked strings and a drum: 16-bit stereo samples at 44.1 kHz.
static void music(void) {
  enum { rate = 44100, voices = 4, beat = rate / 4 };
  static double strings[voices][1024];
  int period[voices] = {100, 150, 200, 400};
  for (int t = 0; t < 10 * rate; t++) {
    double mix[2] = {0, 0};
    for (int v = 0; v < voices; v++) {
      if (t % (beat * (v + 1)) == 0) {
        period[v] = (int)(100 * (v + 1) * pow(2, below(12) / 12.0));
        for (int i = 0; i < period[v]; i++) strings[v][i] = unit() - 0.5;
      }
      double* sample = &strings[v][t % period[v]];
      *sample = 0.498 * (*sample + strings[v][(t + 1) % period[v]]);
      mix[0] += *sample * (v + 1) / voices;
      mix[1] += *sample * (voices - v) / voices;
    }
    const double drum = (unit() - 0.5) * exp(-(t % (2 * beat)) / 900.0);
    const int16_t frame[2] = {(int16_t)(14000 * (mix[0] + drum)),
                              (int16_t)(14000 * (mix[1] + drum))};
    fwrite(frame, sizeof frame, 1, stdout);
  }
}

// Random 3-SAT at the ratio of clauses to variables where it is hardest.
static void formula(void) {
  enum { variables = 200, clauses = 860 };
  printf("p cnf %d %d\n", variables, clauses);
  for (int literal = 0; literal < 3 * clauses; literal++) {
    const int sign = below(2) ? 1 : -1;
    printf("%d %s", sign * (1 + below(variables)), literal % 3 == 2 ? "0\n" : "");
  }
}

// A family of proteins in FASTA: each descends from an earlier one by mutation and deletion.
static void proteins(void) {
  enum { count = 40, length = 220 };
  static const char acids[] = "AAACDDEEEFGGHIIKKLLLLMNPPQRRSSSTTVVVWY";
  static char family[count][length + 1];
  for (int n = 0; n < count; n++) {
    const char* parent = family[n ? below(n) : 0];
    for (int i = 0; i < length; i++)
      family[n][i] = n && below(8) ? parent[i] : acids[below(sizeof acids - 1)];
    memset(&family[n][below(length - 6)], '-', below(6));
    printf(">protein%d\n%s\n", n, family[n]);
  }
}

// Orders of a shop, as comma-separated values.
static void orders(void) {
  static const char* const regions[] = {"north", "south", "east", "west", "overseas"};
  static const char* const states[] = {"paid", "paid", "paid", "sent", "sent", "returned"};
  for (int id = 1; id <= 20000; id++) {
    const int customer = (int)(pow(unit(), 3) * 2000), item = (int)(pow(unit(), 2) * 300);
    const int day = below(12 * 28), amount = 1 + below(1 + below(9)), region = customer % 5;
    printf("%d,customer%d,%s,item%d,%d,%.2f,2024-%02d-%02d,%s\n", id, customer, regions[region],
           item, amount, 0.99 + item * 0.37, 1 + day / 28, 1 + day % 28, states[below(6)]);
  }
}

// Points in the unit cube, denser towards one side.
static void points(void) {
  for (int id = 0; id < 12000; id++) {
    const double x = unit(), y = unit(), z = sqrt(unit());
    printf("%d %.6f %.6f %.6f\n", id, x, y, z);
  }
}

// A mesh of triangles over a grid with holes, in the format of METIS.
static void mesh(void) {
  enum { side = 160, triangles = 45000 };
  printf("%d\n", triangles);
  for (int cell = 0, made = 0; made < triangles; cell += 1 + (below(12) == 0), made += 2) {
    const int corner = 1 + cell / side * (side + 1) + cell % side, above = corner + side + 1;
    const int flip = below(2);
    printf("%d %d %d\n", corner, corner + 1, above + flip);
    printf("%d %d %d\n", corner + 1 - flip, above, above + 1);
  }
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*print)(void);
  } kinds[] = {{"music", music},   {"formula", formula}, {"proteins", proteins},
               {"orders", orders}, {"points", points},   {"mesh", mesh}};
  for (size_t i = 0; argc == 3 && i < sizeof kinds / sizeof *kinds; i++) {
    if (strcmp(argv[1], kinds[i].name) != 0) continue;
    state = strtoull(argv[2], NULL, 10);
    kinds[i].print();
    return 0;
  }
  fputs("usage: generate KIND SEED\n", stderr);
  return 2;
}
