#include <passline/base.h>

#include <stdlib.h>
#include <string.h>

void *pln_allocate(const pln_allocator *allocator, size_t size)
{
    if (size == 0)
        size = 1; /* so that NULL means only failure */
    if (allocator && allocator->allocate)
        return allocator->allocate(allocator->data, size);
    return malloc(size);
}

void pln_release(const pln_allocator *allocator, void *memory)
{
    if (!allocator || !allocator->allocate)
        free(memory);
    else if (memory && allocator->release)
        allocator->release(allocator->data, memory);
}

void pln_copy_sized(void *to, size_t to_size, const void *from)
{
    size_t size = 0;
    if (from) {
        memcpy(&size, from, sizeof size);
        if (size == 0 || size > to_size)
            size = to_size;
        memcpy(to, from, size);
    }
    memset((char *)to + size, 0, to_size - size);
    memcpy(to, &to_size, sizeof to_size);
}
