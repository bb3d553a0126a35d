/* A toy machine with four registers, no branches, and a delay slot after each return. */
#ifndef TOY_H
#define TOY_H

#include <passline/codegen.h>
#include <passline/runner.h>

typedef enum toy_op { TOY_ARG, TOY_ADD, TOY_MUL, TOY_MULI, TOY_SHLI, TOY_RET, TOY_NOP } toy_op;

#define TOY_MAX_CODE 32

/* Registers are numbered from 1, and 0 is none. A multiplication with no `right` is by `number`. */
typedef struct toy_instruction {
    toy_op op;
    int result, left, right, number;
} toy_instruction;

typedef struct toy_function {
    toy_instruction code[TOY_MAX_CODE + 1]; /* with room for the delay slot */
    int count;
    bool allocated;
} toy_function;

extern const pln_target toy_target;

/* Registers the catalogue and the toy's own passes, and binds the standard ones that it has. */
pln_status toy_register(pln_registry *registry, pln_error *error);
/* Runs the pipeline on one function, and writes its assembly to `out`. */
bool toy_compile(const pln_pipeline *pipeline, toy_function *function, pln_sink *out,
                 pln_error *error);

#endif
