// Loops of several shapes, for compilers to turn into test inputs.
extern "C" [[noreturn]] void abort();
extern "C" void consume(long);

namespace demo {

unsigned long mix(const unsigned* words, unsigned long count, unsigned long hash) {
  for (unsigned long i = 0; i < count; ++i) hash = (hash ^ words[i]) * 0x1000193 + (hash >> 13);
  return hash;
}

template <class T>
void scale(T* __restrict out, const T* in, T factor, int count) {
  for (int i = 0; i < count; ++i) out[i] += in[i] * factor;
}
template void scale(float*, const float*, float, int);
template void scale(short*, const short*, short, int);

double trace(const double* const* rows, int height, int width) {
  double sum = 0;
  for (int row = 0; row < height; ++row)
    for (int column = 0; column < width; ++column) sum += rows[row][column] * 0.37;
  return sum;
}

void visit(const long* values, const long* end) {
  for (; values != end; ++values) {
    if (*values == -1) abort();
    if (*values & 1) consume(*values);
  }
}

int no_loop(int a, int b) { return a > b ? a / b : b * 3; }

}  // namespace demo
