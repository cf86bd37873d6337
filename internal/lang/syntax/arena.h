// An allocator for one parse. Tree-sitter makes millions of small blocks, which this hands out
// from one buffer and takes back all at once.
#include <stdbool.h>
#include <stddef.h>

// arena_install makes tree-sitter allocate here, in place of through Go, as its binding would.
void arena_install(void);

// arena_open makes this thread allocate from the buffer, and from libc once that is full.
void arena_open(void *buffer, size_t size);

// arena_spilled reports whether any block came from libc, and so must be freed on its own.
bool arena_spilled(void);

// arena_close forgets the buffer and all that is in it.
void arena_close(void);
