/* The linker puts this in front of the library's arenas, so that each request gets a block of its
   own. Then each one can be made to fail, and AddressSanitizer sees overruns. */
#include "support/arena.h"

void *__real_pln_arena_allocate_in_new_block(pln_arena *arena, size_t size);

void *__wrap_pln_arena_allocate_in_new_block(pln_arena *arena, size_t size)
{
    arena->block_size = 1;
    return __real_pln_arena_allocate_in_new_block(arena, size ? size : 1);
}
