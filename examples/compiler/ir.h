/* tinyc's IR, which README.md describes. One form serves from the input to the last pass, so it
   can be printed and read back between any two steps. */
#ifndef TINYC_IR_H
#define TINYC_IR_H

#include <passline/passline.h>

enum { MAX_ARGUMENTS = 6, MAX_ALLOC_WORDS = 1 << 16, MAX_SLOTS = 1 << 24 };

/* How far a function has been lowered. */
typedef enum Stage { GENERIC, SELECTED, NO_PHIS, ALLOCATED, FRAMED, STAGE_COUNT } Stage;

/* clang-format off */
typedef enum Register {
    R10, R11,                       /* allocatable, lost in a call */
    RBX, R12, R13, R14, R15,        /* allocatable, kept by a callee */
    RAX, RDI, RSI, RDX, RCX, R8, R9, /* the assembly printer's own */
    ALLOCATABLE_COUNT = RAX
} Register;

typedef enum Opcode {
    ADD, SUB, MUL, DIV, REM, AND, OR, XOR, SHL, SHR, EQ, NE, LT, LE, GT, GE,
    COPY, PHI, PARAM, ALLOC, LOAD, STORE, CALL, PRINT, LABEL, JUMP, BR, RET,
    JEQ, JNE, JLT, JLE, JGT, JGE, ADDRESS, ENTER, OPCODE_COUNT
} Opcode;
/* clang-format on */

enum { HAS_RESULT = 1, REMOVABLE = 2, PURE = 4, ENDS_BLOCK = 8 };

typedef struct OpcodeInfo {
    const char *name;
    const char *operands; /* a letter each: value, number, slot, label or function */
    unsigned flags;
    Stage first, last; /* when it may appear */
} OpcodeInfo;

extern const OpcodeInfo opcodes[OPCODE_COUNT];
extern const char *const stage_names[STAGE_COUNT];
extern const char *const register_names[];

/* For the last three kinds, `n` is the ID of a name. */
typedef enum Kind { NOTHING, NUMBER, PHYSICAL, SLOT, VIRTUAL, BLOCK, SYMBOL } Kind;

typedef struct Operand {
    Kind kind;
    int64_t n;
} Operand;

typedef struct Instr {
    Opcode op;
    Operand result, *args;
    size_t count;
    unsigned line;
    size_t position;     /* from 1; set by find_blocks, */
    struct Block *block; /* as is this, which verify leaves dangling */
    struct Instr *prev, *next;
} Instr;

typedef struct Table Table;

/* A function's memory comes in chunks, so that its instructions lie close together. */
typedef struct Memory {
    union Chunk *chunks;
    char *free;
    size_t room;
} Memory;

/* One list of instructions, in which a LABEL starts each block. */
typedef struct Function {
    Stage stage;
    unsigned line;
    Instr *first;
    const char **names; /* by ID, each with its sigil; the function's own is 0 */
    size_t name_count;
    Table *ids;
    size_t temporaries; /* how many names new_virtual has tried */
    Memory memory;
    struct Function *next;
} Function;

#define EACH_INSTR(instr, fn) for (Instr *instr = (fn)->first; instr; instr = instr->next)

/* ---- ir.c ---- */

Function *new_function(void);
void free_functions(Function *first);
/* Zeroed memory that lasts as long as the function. Exits if there is none. */
void *allocate(Function *fn, size_t size);
/* Frees what was allocated since `fn->memory` was `mark`. */
void release_since(Function *fn, Memory mark);
/* The number that is stored under a key, 0 at first. A table starts as NULL. */
int64_t *lookup(Function *fn, Table **table, const void *key, size_t size);
int64_t name_id(Function *fn, const char *name, size_t size);
const char *function_name(const Function *fn);
Operand new_virtual(Function *fn);
bool same(Operand a, Operand b);
/* The number of stack slots in use. */
int64_t frame_slots(const Function *fn);

Instr *new_instr(Function *fn, Opcode op, size_t count);
/* Adds an instruction that has one operand. */
void insert_before(Function *fn, Instr *next, Opcode op, Operand result, Operand arg);
/* Turns an instruction into a copy with the same result. */
void make_copy(Instr *instr, Operand source);
/* `instr->next` stays valid, so a loop can go on. The entry label cannot be removed. */
void remove_instr(Instr *instr);

/* ---- parse.c, print.c, verify.c ---- */

/* The verified functions of a file, or NULL. `text` ends in a NUL, which `size` leaves out. */
Function *parse(const char *text, size_t size, pln_error *error);
void print_function(const Function *fn, pln_sink *sink);
bool verify(Function *fn, pln_error *error);
/* Reports malformed IR, and returns false. */
bool reject(pln_error *error, unsigned line, const char *format, ...) PLN_PRINTF(3);

/* ---- analysis.c, liveness.c ---- */

typedef struct InstrList {
    Instr *instr;
    struct InstrList *next;
} InstrList;

void push(Function *fn, InstrList **list, Instr *instr);
Instr *pop(InstrList **list);

typedef struct Block {
    Instr *label, *last;
    InstrList *incoming; /* the last instruction of each predecessor */

    /* The rest is for liveness.c. */
    bool reached;
    size_t defines, visited_by; /* the latest register to be followed that is set, or live, here */
    struct Block *shortcut;
} Block;

/* The positions between which a virtual register may be live; 0 and 0 for other names. */
typedef struct Range {
    size_t start, end;
    bool crosses_call;
    const Instr *unset_use; /* a use that some path reaches before any definition */
} Range;

/* Both are indexed by name ID. The ranges are incomplete if one has an `unset_use`. */
Block *find_blocks(Function *fn);
Range *find_ranges(Function *fn);

/* Passes get these from Passline, which keeps them until a pass changes the function. */
extern const pln_analysis liveness;    /* find_ranges */
extern const pln_analysis definitions; /* an `Instr *` by name ID, in SSA form */

#endif
