#include "support/arena.h"

#include <string.h>

struct pln_arena_block {
    struct pln_arena_block *older;
};

enum {
    ARENA_HEADER = PLN_ALIGNED(sizeof(struct pln_arena_block)),
    ARENA_DEFAULT_BLOCK = 4096,
    ARENA_LARGEST_BLOCK = 65536
};

void *pln_arena_allocate_in_new_block(pln_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = PLN_ALIGNED(size);
    size_t usual = arena->block_size ? arena->block_size : ARENA_DEFAULT_BLOCK;
    /* A large request gets a block to itself, so that the current one stays in use. */
    bool alone = size > usual / 2;
    struct pln_arena_block *block =
        pln_allocate(arena->allocator, alone ? ARENA_HEADER + size : usual);
    if (!block)
        return NULL;
    block->older = arena->blocks;
    arena->blocks = block;
    char *memory = (char *)block + ARENA_HEADER;
    if (!alone) {
        arena->next = memory + size;
        arena->left = usual - ARENA_HEADER - size;
        if (block->older && usual < ARENA_LARGEST_BLOCK)
            arena->block_size = usual * 2;
    }
    return memory;
}

void pln_arena_free(pln_arena *arena)
{
    pln_allocator allocator = arena->allocator ? *arena->allocator : (pln_allocator){0};
    struct pln_arena_block *block = arena->blocks;
    *arena = (pln_arena){.allocator = arena->allocator};
    while (block) {
        struct pln_arena_block *older = block->older;
        pln_release(&allocator, block);
        block = older;
    }
}

char *pln_arena_copy(pln_arena *arena, const char *bytes, size_t size)
{
    char *copy = pln_arena_allocate(arena, size + 1);
    if (copy) {
        memcpy(copy, bytes, size);
        copy[size] = '\0';
    }
    return copy;
}
