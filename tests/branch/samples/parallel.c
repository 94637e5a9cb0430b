// Four threads and a child that never calls exit() each make the same 1,000 calls.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

void skewed(int value);

static void* work(void* unused) {
  for (int i = 0; i < 1000; i++) skewed(i);
  return unused;
}

int main(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
  if (fork() == 0) _exit(work(NULL) != NULL);
  wait(NULL);
}
