#include "arena.h"

#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

// A block is a whole number of words, after one word that holds that number. Freed blocks wait in
// a list for their size, if they are small.
enum { WORD = sizeof(size_t), SMALL = 128 };

typedef struct {
  size_t *start, *next, *end;
  void *freed[SMALL];
  bool spilled;
} arena;

static _Thread_local arena current;

static bool holds(void *block) { return (size_t *)block >= current.start && (size_t *)block < current.end; }

static void *take(size_t size) {
  arena *a = &current;
  size_t words = size ? (size + WORD - 1) / WORD : 1;
  if (words < SMALL && a->freed[words]) {
    void *block = a->freed[words];
    a->freed[words] = *(void **)block;
    return block;
  }
  if ((size_t)(a->end - a->next) <= words) {
    a->spilled = true;
    return malloc(size);
  }
  size_t *header = a->next;
  a->next += words + 1;
  *header = words;
  return header + 1;
}

static void *take_zeroed(size_t count, size_t size) { return memset(take(count * size), 0, count * size); }

static void give_back(void *block) {
  if (!holds(block)) {
    free(block);
    return;
  }
  size_t words = ((size_t *)block)[-1];
  if (words < SMALL) {
    *(void **)block = current.freed[words];
    current.freed[words] = block;
  }
}

static void *resize(void *block, size_t size) {
  if (!block) return take(size);
  if (!holds(block)) return realloc(block, size);
  size_t had = ((size_t *)block)[-1] * WORD;
  if (size <= had) return block;
  void *larger = memcpy(take(size), block, had);
  give_back(block);
  return larger;
}

void arena_install(void) { ts_set_allocator(take, take_zeroed, resize, give_back); }

void arena_open(void *buffer, size_t size) {
  current = (arena){.start = buffer, .next = buffer, .end = (size_t *)buffer + size / WORD};
}

bool arena_spilled(void) { return current.spilled; }

void arena_close(void) { current = (arena){0}; }
