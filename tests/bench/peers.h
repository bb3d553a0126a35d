/* LLVM's side of the rows, and the sizes that both sides share. */
#ifndef TESTS_BENCH_PEERS_H
#define TESTS_BENCH_PEERS_H

#include "bench.h"

PLN_BEGIN_DECLS

enum {
    BENCH_REPEATS = 100, /* builds or parses in a round */
    BENCH_PASSES = 100,
    BENCH_FUNCTIONS = 10000
};

#ifdef BENCH_WITH_LLVM
#define BENCH_LLVM_PEER(side) (&(side))
#else
#define BENCH_LLVM_PEER(side) NULL
#endif

/* Its input is a triple. Unlike our build, it also constructs the pass objects. */
extern const bench_side bench_llvm_build;
/* Its input is a function pipeline's text. */
extern const bench_side bench_llvm_parse;
extern const bench_side bench_llvm_dispatch;

PLN_END_DECLS

#endif
