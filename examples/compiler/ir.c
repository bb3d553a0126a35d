/* The instruction set, and making and changing functions. */
#include "ir.h"

#include <stdlib.h>
#include <string.h>

/* Tables take their memory from the function, and go with it. */
#define uthash_malloc(size) allocate(fn, size)
#define uthash_free(memory, size) ((void)0)
#include <uthash.h>

enum { ARITHMETIC = HAS_RESULT | REMOVABLE | PURE };

const OpcodeInfo opcodes[OPCODE_COUNT] = {
    [ADD] = {"add", "vv", ARITHMETIC, GENERIC, FRAMED},
    [SUB] = {"sub", "vv", ARITHMETIC, GENERIC, FRAMED},
    [MUL] = {"mul", "vv", ARITHMETIC, GENERIC, FRAMED},
    [DIV] = {"div", "vv", ARITHMETIC, GENERIC, FRAMED},
    [REM] = {"rem", "vv", ARITHMETIC, GENERIC, FRAMED},
    [AND] = {"and", "vv", ARITHMETIC, GENERIC, FRAMED},
    [OR] = {"or", "vv", ARITHMETIC, GENERIC, FRAMED},
    [XOR] = {"xor", "vv", ARITHMETIC, GENERIC, FRAMED},
    [SHL] = {"shl", "vv", ARITHMETIC, GENERIC, FRAMED},
    [SHR] = {"shr", "vv", ARITHMETIC, GENERIC, FRAMED},
    [EQ] = {"eq", "vv", ARITHMETIC, GENERIC, FRAMED},
    [NE] = {"ne", "vv", ARITHMETIC, GENERIC, FRAMED},
    [LT] = {"lt", "vv", ARITHMETIC, GENERIC, FRAMED},
    [LE] = {"le", "vv", ARITHMETIC, GENERIC, FRAMED},
    [GT] = {"gt", "vv", ARITHMETIC, GENERIC, FRAMED},
    [GE] = {"ge", "vv", ARITHMETIC, GENERIC, FRAMED},
    [COPY] = {"copy", "v", HAS_RESULT | REMOVABLE, GENERIC, FRAMED},
    [PHI] = {"phi", "lv", HAS_RESULT | REMOVABLE, GENERIC, SELECTED}, /* any number of pairs */
    [PARAM] = {"param", "n", HAS_RESULT, GENERIC, FRAMED},
    [ALLOC] = {"alloc", "n", HAS_RESULT | REMOVABLE, GENERIC, GENERIC},
    [LOAD] = {"load", "vv", HAS_RESULT | REMOVABLE, GENERIC, FRAMED},
    [STORE] = {"store", "vvv", 0, GENERIC, FRAMED},
    [CALL] = {"call", "fvvvvvv", HAS_RESULT, GENERIC, FRAMED}, /* values and result are optional */
    [PRINT] = {"print", "v", 0, GENERIC, FRAMED},
    [LABEL] = {":", "l", 0, GENERIC, FRAMED},
    [JUMP] = {"jump", "l", ENDS_BLOCK, GENERIC, FRAMED},
    [BR] = {"br", "vll", ENDS_BLOCK, GENERIC, GENERIC},
    [RET] = {"ret", "v", ENDS_BLOCK, GENERIC, FRAMED},
    [JEQ] = {"jeq", "vvll", ENDS_BLOCK, SELECTED, FRAMED},
    [JNE] = {"jne", "vvll", ENDS_BLOCK, SELECTED, FRAMED},
    [JLT] = {"jlt", "vvll", ENDS_BLOCK, SELECTED, FRAMED},
    [JLE] = {"jle", "vvll", ENDS_BLOCK, SELECTED, FRAMED},
    [JGT] = {"jgt", "vvll", ENDS_BLOCK, SELECTED, FRAMED},
    [JGE] = {"jge", "vvll", ENDS_BLOCK, SELECTED, FRAMED},
    [ADDRESS] = {"address", "s", HAS_RESULT | REMOVABLE, SELECTED, FRAMED},
    [ENTER] = {"enter", "n", 0, FRAMED, FRAMED},
};

const char *const stage_names[STAGE_COUNT] = {"generic", "selected", "no_phis", "allocated",
                                              "framed"};
const char *const register_names[] = {"r10", "r11", "rbx", "r12", "r13", "r14", "r15",
                                      "rax", "rdi", "rsi", "rdx", "rcx", "r8",  "r9"};

union Chunk {
    union Chunk *next;
    int64_t alignment;
};

struct Table {
    int64_t value;
    UT_hash_handle hh;
    char key[];
};

static void *zeroed(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory) {
        fputs("tinyc: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

Function *new_function(void)
{
    return zeroed(sizeof(Function));
}

void release_since(Function *fn, Memory mark)
{
    for (union Chunk *chunk; (chunk = fn->memory.chunks) != mark.chunks; free(chunk))
        fn->memory.chunks = chunk->next;
    fn->memory = mark;
}

void free_functions(Function *first)
{
    for (Function *fn = first; fn; fn = first) {
        release_since(fn, (Memory){0});
        first = fn->next;
        free(fn);
    }
}

void *allocate(Function *fn, size_t size)
{
    enum { CHUNK_SIZE = 4096 };
    Memory *memory = &fn->memory;
    size = (size + sizeof(union Chunk) - 1) / sizeof(union Chunk) * sizeof(union Chunk);
    if (size >= memory->room) {
        union Chunk *chunk = zeroed(sizeof *chunk + (size > CHUNK_SIZE ? size : CHUNK_SIZE));
        chunk->next = memory->chunks;
        memory->chunks = chunk;
        if (size > CHUNK_SIZE)
            return chunk + 1;
        *memory = (Memory){chunk, (char *)(chunk + 1), CHUNK_SIZE};
    }
    memory->room -= size;
    memory->free += size;
    return memset(memory->free - size, 0, size);
}

static Table *find_or_add(Function *fn, Table **table, const void *key, size_t size)
{
    Table *entry;
    HASH_FIND(hh, *table, key, (unsigned)size, entry);
    if (!entry) {
        entry = allocate(fn, sizeof *entry + size + 1);
        memcpy(entry->key, key, size);
        HASH_ADD_KEYPTR(hh, *table, entry->key, (unsigned)size, entry);
    }
    return entry;
}

int64_t *lookup(Function *fn, Table **table, const void *key, size_t size)
{
    return &find_or_add(fn, table, key, size)->value;
}

int64_t name_id(Function *fn, const char *name, size_t size)
{
    Table *entry = find_or_add(fn, &fn->ids, name, size);
    size_t count = fn->name_count;
    if (HASH_COUNT(fn->ids) > count) {
        if ((count & (count - 1)) == 0) { /* the array is full at each power of two */
            const char **names = allocate(fn, (2 * count + 1) * sizeof *names);
            for (size_t id = 0; id < count; id++)
                names[id] = fn->names[id];
            fn->names = names;
        }
        fn->names[fn->name_count++] = entry->key;
        entry->value = (int64_t)count;
    }
    return entry->value;
}

const char *function_name(const Function *fn)
{
    return fn->names[0] + 1;
}

Operand new_virtual(Function *fn)
{
    size_t id = fn->name_count;
    while (fn->name_count == id) {
        char name[32];
        name_id(fn, name, (size_t)snprintf(name, sizeof name, "%%t%zu", fn->temporaries++));
    }
    return (Operand){VIRTUAL, (int64_t)id};
}

bool same(Operand a, Operand b)
{
    return a.kind == b.kind && a.n == b.n;
}

static int64_t slots_with(int64_t slots, Operand operand)
{
    return operand.kind == SLOT && operand.n >= slots ? operand.n + 1 : slots;
}

int64_t frame_slots(const Function *fn)
{
    int64_t slots = 0;
    EACH_INSTR (instr, fn) {
        slots = slots_with(slots, instr->result);
        for (size_t i = 0; i < instr->count; i++)
            slots = slots_with(slots, instr->args[i]);
    }
    return slots;
}

Instr *new_instr(Function *fn, Opcode op, size_t count)
{
    Instr *instr = allocate(fn, sizeof *instr);
    *instr = (Instr){op, .args = allocate(fn, count * sizeof(Operand)), .count = count};
    return instr;
}

void insert_before(Function *fn, Instr *next, Opcode op, Operand result, Operand arg)
{
    Instr *instr = new_instr(fn, op, 1);
    instr->result = result;
    instr->args[0] = arg;
    instr->line = next->line;
    instr->prev = next->prev;
    instr->next = next;
    next->prev->next = instr;
    next->prev = instr;
}

void make_copy(Instr *instr, Operand source)
{
    instr->op = COPY;
    instr->args[0] = source;
    instr->count = 1;
}

void remove_instr(Instr *instr)
{
    instr->prev->next = instr->next;
    if (instr->next)
        instr->next->prev = instr->prev;
}
