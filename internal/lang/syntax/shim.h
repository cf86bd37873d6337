// The part of tree-sitter that Ripple calls, and a walk that copies a tree into one array.
#include <stdbool.h>
#include <stdint.h>

typedef struct TSLanguage TSLanguage;

uint32_t ts_language_symbol_count(const TSLanguage *);
const char *ts_language_symbol_name(const TSLanguage *, uint16_t);
int ts_language_symbol_type(const TSLanguage *, uint16_t);
uint32_t ts_language_field_count(const TSLanguage *);
const char *ts_language_field_name_for_id(const TSLanguage *, uint16_t);

// A record is a node. Its descendants follow it, up to the index after.
typedef struct {
  uint16_t symbol, field;
  uint32_t after, start, end, line, end_line;
} record;

// What the walk does with a symbol.
enum { DROP, TOKEN, NAMED, COMMENT };

// An outcome counts the records at the front of the array and the comments at its back.
// Its lines are those of the first syntax error and the first subtree cut for depth, or 0.
typedef struct {
  uint32_t records, comments, error_line, deep_line;
} outcome;

typedef struct TSTree TSTree;

void use_libc_allocator(void);
TSTree *parse(const TSLanguage *, const char *text, uint32_t length, uint64_t micros);
uint32_t count_nodes(const TSTree *);
outcome flatten(const TSTree *, const uint8_t *roles, uint16_t error_symbol, record *out, uint32_t room);
void ts_tree_delete(TSTree *);
