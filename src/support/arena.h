/* Memory that is handed out by moving a pointer, and freed all at once. */
#ifndef PLN_SUPPORT_ARENA_H
#define PLN_SUPPORT_ARENA_H

#include <passline/base.h>

#define PLN_ALIGNED(size) (((size) + 15) & ~(size_t)15)

/* Start from zero, with `allocator` set if wanted. */
typedef struct pln_arena {
    const pln_allocator *allocator;
    struct pln_arena_block *blocks;
    char *next;
    size_t left;
    size_t block_size; /* of the next block; 0 for the default */
} pln_arena;

void *pln_arena_allocate_in_new_block(pln_arena *arena, size_t size);
/* The arena may itself lie in the memory that it frees. */
void pln_arena_free(pln_arena *arena);
/* A NUL-terminated copy. */
char *pln_arena_copy(pln_arena *arena, const char *bytes, size_t size);

/* Not zeroed. NULL when out of memory. */
static inline void *pln_arena_allocate(pln_arena *arena, size_t size)
{
    if (size >= arena->left)
        return pln_arena_allocate_in_new_block(arena, size);
    void *memory = arena->next;
    arena->next += PLN_ALIGNED(size);
    arena->left -= PLN_ALIGNED(size);
    return memory;
}

#endif
