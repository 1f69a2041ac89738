/* What every generated program may call. Both functions leave a trace. */
#ifndef SUPPORT_H
#define SUPPORT_H
#include <stdio.h>
#include <stdlib.h>

static inline void note(int mark) { printf("note %d; ", mark); }

static inline int choose(void) {
  int answer = rand() % 2;
  printf("chose %d; ", answer);
  return answer;
}
#endif
