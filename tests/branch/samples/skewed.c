// Its own `close` must not be taken for the C library's.
static _Atomic int close;

void skewed(int value) {
  if (value % 10 == 0) close++;
}
