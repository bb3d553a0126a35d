/* A slow and simple model of the builder's rules, which shares no code with it. */
#ifndef TESTS_TRUST_MODEL_H
#define TESTS_TRUST_MODEL_H

#include <passline/passline.h>

/* A name is a number: the passes come first, then the labels of passes, then those of groups. */
enum { PASSES = 8, LABELS = 3, GROUP_LABELS = 2, NAMES = PASSES + LABELS + GROUP_LABELS };
enum { NONE = -1, MAX_SLOTS = 14, MAX_EDITS = 7, MAX_STEPS = 4096 };

extern const pln_pass model_passes[PASSES];

typedef struct model_slot {
    int pass;    /* NONE for a group */
    int members; /* how many of the slots that follow are in this group */
    int label;
    int id; /* its parameter, which tells it from other uses of the pass */
    bool optional, off, dependent, outside_cuts, unwrapped;
    bool wrapped; /* a wrapper was set when it was added */
} model_slot;

typedef struct model_ref {
    int name, number;
} model_ref;

typedef struct model_edit {
    pln_author author;
    pln_action action;
    model_ref ref;
    bool optional;
    model_slot slot;
    int time; /* how many slots were added before it */
} model_edit;

typedef struct model_case {
    model_slot slots[MAX_SLOTS];
    model_edit edits[MAX_EDITS];
    int slot_count, edit_count;
    model_ref cuts[4]; /* by pln_cut; the name is NONE if there is none */
} model_case;

typedef struct model_step {
    int pass, id;
    bool optional, outside_cuts, wrapped;
    bool answers_to[NAMES];
    int before, after; /* the gaps around it and its insertions */
} model_step;

typedef struct model_result {
    pln_status status;
    int count;
    model_step steps[MAX_STEPS];
} model_result;

void model_build(const model_case *input, model_result *result);

#endif
