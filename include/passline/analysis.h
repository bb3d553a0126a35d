/* Analyses: computed on demand, and cached for each unit until the run ends.

   When a step changes a unit, the results that it does not preserve go: those of that unit, of the
   units in it and of the units around it. So does every result that was computed from one. */
#ifndef PASSLINE_ANALYSIS_H
#define PASSLINE_ANALYSIS_H

#include <passline/builder.h>

PLN_BEGIN_DECLS

/* The result for the current unit, or for the one around it that is of the analysis's kind. It
   lasts until the caller returns or runs another step. NULL if it cannot be computed, and the run
   has then failed. */
PLN_API void *pln_analyze(pln_call *call, const pln_analysis *analysis);
/* The same for another unit of the analysis's kind, such as a function of the current module.
   Inside a function, a loop must be one of its own; and so for other kinds. */
PLN_API void *pln_analyze_unit(pln_call *call, const pln_analysis *analysis, void *unit);
/* As pln_analyze, but NULL, with no failure, unless the result is cached. */
PLN_API void *pln_cached_analysis(pln_call *call, const pln_analysis *analysis);
/* Drops results at once, as invalidate<> does; NULL drops them all. For a pass that changes its
   unit and then asks again. */
PLN_API void pln_invalidate_analysis(pln_call *call, const pln_analysis *analysis);

/* ---- Chains ---- */

/* Analyses that answer one sort of question, and are asked in turn, as alias analyses are. An
   analysis joins by naming the chain in its descriptor; the host decides what their results have
   in common. */
typedef struct pln_chain {
    const char *name;
    const pln_analysis *const *defaults; /* PLN_ANALYSIS_LIST(&first, &second), or NULL */
} pln_chain;

#define PLN_ANALYSIS_LIST(...) PLN_PRESERVES(__VA_ARGS__)

/* Chooses the members and their order for one pipeline, from text such as "basic-aa,type-aa".
   "default" stands for the defaults, and "" for no member; NULL changes nothing. */
PLN_API void pln_set_chain(pln_builder *builder, const pln_chain *chain, const char *text);
/* The members in order, and then NULL. */
PLN_API const pln_analysis *const *pln_pipeline_chain(const pln_pipeline *pipeline,
                                                      const pln_chain *chain);

/* Returns the answer, or 0 to pass the question on. */
typedef int pln_ask_fn(const pln_analysis *member, void *result, void *question);
/* The first answer that is not 0. Members after it are not computed. */
PLN_API int pln_ask_chain(pln_call *call, const pln_chain *chain, pln_ask_fn *ask, void *question);

PLN_END_DECLS

#endif
