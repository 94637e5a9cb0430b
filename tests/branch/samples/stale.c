// Its profile is made without EDITED, and used with it.
#define NOT_INLINED __attribute__((noinline))

static volatile int seen;

#ifdef EDITED
#define NEW_TEST(n) \
  if ((n) < -5) seen = -1

static NOT_INLINED void added(int* place) {
  if (!place) return;
  seen = *place;
}

NOT_INLINED void added_for_other_files(int* place) {
  if (!place) return;
  seen = *place + 1;
}
#else
#define NEW_TEST(n)
#define added(place) seen = *(place)
#endif

NOT_INLINED void never_called(int n) {
  NEW_TEST(n);
  if (n & 1) seen = n;
}

NOT_INLINED void unchanged(int n) {
  if (n % 10 == 0) seen = n;
}

// The test for 7 is true in 98% of calls, though a test for equality is usually false.
static NOT_INLINED void edited(int n) {
  NEW_TEST(n);
  if (n == 7) seen = n;
  if (n != 3)
    seen = 3;
  else
    never_called(n);
}

NOT_INLINED void long_loop(int count) {
  NEW_TEST(count);
  for (int i = 0; i < count; i++) seen += i;
}

int main(int argc, char** argv) {
  for (int i = 0; i < 1000 * argc; i++) {
    unchanged(i);
    edited(i % 50 == 0 ? 0 : 7 * argc);
    added(&i);
  }
  long_loop(100000 * argc);
  return 0;
}
