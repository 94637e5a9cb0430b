// Makes an RSA key from primes of the given size, then signs and verifies standard input.
#include <stdio.h>
#include <stdlib.h>
#include <tommath.h>

static void must(int error) {
  if (error) exit(1);
}

static void read_number(mp_int* number, int bytes) {
  unsigned char buffer[1024];
  must(mp_from_ubin(number, buffer, fread(buffer, 1, bytes, stdin)));
}

int main(int argc, char** argv) {
  const int bytes = argc == 2 ? atoi(argv[1]) / 8 : 64;
  mp_int p, q, n, e, d, message, signature, back;
  must(mp_init_multi(&p, &q, &n, &e, &d, &message, &signature, &back, NULL));
  read_number(&p, bytes);
  read_number(&q, bytes);
  must(mp_prime_next_prime(&p, 4, 0) || mp_prime_next_prime(&q, 4, 0) || mp_mul(&p, &q, &n));
  must(mp_decr(&p) || mp_decr(&q) || mp_lcm(&p, &q, &d));
  must(mp_read_radix(&e, "65537", 10) || mp_invmod(&e, &d, &d));
  for (int block = 0; block < 20; block++) {
    read_number(&message, 2 * bytes - 2);
    must(mp_exptmod(&message, &d, &n, &signature) || mp_exptmod(&signature, &e, &n, &back));
    must(mp_cmp(&back, &message) || mp_sqrt(&signature, &back));
    must(mp_fwrite(&signature, 16, stdout) || mp_fwrite(&back, 10, stdout));
  }
}
