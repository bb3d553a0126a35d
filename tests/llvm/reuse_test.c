/* A compiler that has seen other modules gives the bytes that a new one gives. */
#include "support.h"

#define FUNCTION(attributes)                                                                       \
    "declare void @use(ptr)\n"                                                                     \
    "@counter = global i32 1\n"                                                                    \
    "define double @f(double %x, i32 %n) " attributes " {\n"                                       \
    " %slot = alloca i32\n store i32 %n, ptr @counter\n call void @use(ptr %slot)\n"               \
    " %y = fdiv double %x, 3.0\n %z = call double @llvm.sqrt.f64(double %y)\n"                     \
    " %r = call double @llvm.rint.f64(double %z)\n %a = fmul double %r, %x\n br label %last\n "    \
    "last: %b = fadd double %a, %y\n"                                                              \
    " ret double %b }\n"                                                                           \
    "declare double @llvm.sqrt.f64(double)\n declare double @llvm.rint.f64(double)\n"

#define DEBUG_INFO(attributes, flag)                                                               \
    "define i32 @f(i32 %x) " attributes " !dbg !3 { ret i32 %x, !dbg !5 }\n"                       \
    "!llvm.dbg.cu = !{!0}\n !llvm.module.flags = !{!1, !6}\n"                                      \
    "!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)\n"     \
    "!1 = !{i32 2, !\"Debug Info Version\", i32 3}\n"                                              \
    "!2 = !DIFile(filename: \"f.c\", directory: \"/\")\n"                                          \
    "!3 = distinct !DISubprogram(name: \"f\", file: !2, line: 1, type: !4, unit: !0, "             \
    "spFlags: DISPFlagDefinition)\n !4 = !DISubroutineType(types: !{null})\n"                      \
    "!5 = !DILocation(line: 2, scope: !3)\n !6 = !{i32 2, " flag "}\n"

#define WITH_FLAG(flag) FUNCTION("") "!llvm.module.flags = !{!0}\n !0 = !{i32 1, " flag "}\n"

typedef struct sample {
    const char *only_for; /* part of a triple, or "" */
    const char *text;
} sample;

static const sample samples[] = {
    {"", SAMPLE},
    {"", FUNCTION("")},
    {"", ""},
    {"", FUNCTION("nounwind optsize minsize")},
    {"", FUNCTION("noinline optnone")},
    {"", FUNCTION("\"frame-pointer\"=\"all\"")},
    {"", "module asm \".long 7\"\n" FUNCTION("")},
    {"", "define void @f() { call void asm sideeffect \"nop\", \"\"()\n ret void }"},
    {"linux", "define void @f() { call void asm sideeffect \".pushsection .debug_str\\0A.byte 0\\0A"
              ".popsection\", \"\"()\n ret void }"},
    {"", "@0 = constant [3 x i8] c\"hi\\00\"\n @1 = internal global ptr @0\n @table = constant "
         "[2 x ptr] [ptr @0, ptr @1]\n @zero = internal global [9 x i64] zeroinitializer"},
    {"", "@text = private unnamed_addr constant [3 x i8] c\"hi\\00\"\n @all = constant [2 x ptr] "
         "[ptr @text, ptr @zero]\n @zero = internal global [9 x i64] zeroinitializer\n"
         "@four = unnamed_addr constant i32 4\n @shared = common global i32 0"},
    {"", "@.str = private unnamed_addr constant [3 x i8] c\"hi\\00\"\n define ptr @f() { ret ptr "
         "@.str }"},
    {"", "@own = thread_local global i32 3\n define i32 @f() { %x = load i32, ptr @own\n"
         "ret i32 %x }"},
    {"",
     "declare void @use(i32)\n define void @f(i32 %x) {\n switch i32 %x, label %z [i32 0, label "
     "%a i32 1, label %b i32 2, label %c i32 3, label %d i32 4, label %b]\n"
     "a: call void @use(i32 5)\n br label %b\n b: call void @use(i32 %x)\n br label %c\n"
     "c: call void @use(i32 9)\n br label %d\n d: call void @use(i32 1)\n br label %z\n"
     "z: ret void }"},
    {"", "define <4 x i32> @f(<4 x i32> %x, ptr %p) {\n %y = mul <4 x i32> %x, <i32 3, i32 5, "
         "i32 7, i32 9>\n %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %y)\n"
         "%old = atomicrmw nand ptr %p, i32 %sum seq_cst\n ret <4 x i32> %y }\n"
         "declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)"},
    {"linux", "declare void @use()\n declare i32 @__gxx_personality_v0(...)\n"
              "define void @f() personality ptr @__gxx_personality_v0 {\n"
              "invoke void @use() to label %ok unwind label %no\n ok: ret void\n"
              "no: %e = landingpad {ptr, i32} cleanup\n call void @use()\n resume {ptr, i32} %e }"},
    {"linux", "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] "
              "[{i32, ptr, ptr} {i32 65535, ptr @f, ptr null}]\n" FUNCTION("section \".mine\"")},
    {"", "define i32 @f(ptr %p) { %x = atomicrmw nand ptr %p, i32 1 seq_cst\n ret i32 %x }"},
    {"", "define i1 @f(i32 %x) { %y = call i1 @llvm.is.constant.i32(i32 %x)\n ret i1 %y }\n"
         "declare i1 @llvm.is.constant.i32(i32)"},
    {"", FUNCTION("\"instrument-function-entry-inlined\"=\"__cyg_profile_func_enter\"")},
    {"x86_64", FUNCTION("\"fentry-call\"=\"true\"")},
    {"",
     "define void @f(ptr %p, i1 %c) { %x = load i64, ptr %p\n %y = add i64 %x, 81985529216486895\n"
     "store i64 %y, ptr %p\n br i1 %c, label %a, label %z\n"
     "a: %w = xor i64 %y, 81985529216486896\n store i64 %w, ptr %p\n br label %z\n z: ret void }"},
    {"", "define void @f() { store i32 1, ptr inttoptr (i64 81985529216486880 to ptr)\n"
         "store i32 2, ptr inttoptr (i64 81985529216486888 to ptr)\n"
         "store i32 3, ptr inttoptr (i64 81985529216486896 to ptr)\n ret void }"},
    {"", "define i1 @f(ptr dereferenceable(8) %p, ptr dereferenceable(8) %q) nofree nosync {\n"
         "a: %x = load i32, ptr %p\n %y = load i32, ptr %q\n %c = icmp eq i32 %x, %y\n"
         "br i1 %c, label %b, label %z\n"
         "b: %r = getelementptr i32, ptr %p, i32 1\n %s = getelementptr i32, ptr %q, i32 1\n"
         "%v = load i32, ptr %r\n %w = load i32, ptr %s\n %d = icmp eq i32 %v, %w\n br label %z\n"
         "z: %same = phi i1 [false, %a], [%d, %b]\n ret i1 %same }"},
    {"64", "declare i32 @memcmp(ptr, ptr, i64)\n define i32 @f(ptr %p, ptr %q) {\n"
           "%x = call i32 @memcmp(ptr %p, ptr %q, i64 12)\n ret i32 %x }"},
    {"", "declare double @sqrt(double)\n define double @f(double %x) {\n"
         "%y = call double @sqrt(double %x)\n ret double %y }"},
    {"", "declare i32 @use(i32)\n define i32 @f(i32 %x) uwtable \"frame-pointer\"=\"all\" {\n"
         "%y = call i32 @use(i32 %x)\n %c = icmp eq i32 %y, 0\n br i1 %c, label %a, label %b\n"
         "a: ret i32 4\n b: call i32 @use(i32 1)\n unreachable }"},
    {"x86_64", "declare void @use()\n define i32 @f(ptr %p, ptr %q) {\n %x = load i32, ptr %p\n"
               "%y = add i32 %x, 1\n store i32 %y, ptr %p\n %v = load i8, ptr %q\n"
               "%w = add i8 %v, 1\n store i8 %w, ptr %q\n %c = icmp eq i32 %y, 0\n"
               "br i1 %c, label %a, label %z\n a: call void @use()\n br label %z\n z: ret i32 0 }"},
    {"86", "define void @f(ptr %p) { %x = load x86_fp80, ptr %p\n %y = fmul x86_fp80 %x, %x\n"
           "store x86_fp80 %y, ptr %p\n ret void }"},
    {"x86_64-linux", "define i32 @f(i1 %c) \"target-features\"=\"+retpoline-indirect-branches\" {\n"
                     "%to = select i1 %c, ptr blockaddress(@f, %a), ptr blockaddress(@f, %b)\n"
                     "indirectbr ptr %to, [label %a, label %b]\n a: ret i32 1\n b: ret i32 2 }"},
    {"", "@a = internal thread_local global i32 0\n @b = internal thread_local global i32 0\n"
         "define void @f(i1 %c) { store i32 1, ptr @a\n br i1 %c, label %t, label %z\n"
         "t: store i32 2, ptr @b\n br label %z\n z: ret void }"},
    {"", "define double @f(double %x) { %y = fmul double %x, 1.25\n ret double %y }"},
    {"linux", "@a = global i32 0 #0\n attributes #0 = {\"bss-section\"=\".mine\"}"},
    {"linux", "$f = comdat any\n define linkonce_odr hidden void @f() cold comdat { ret void }"},
    {"x86_64-linux", "define void @f(i64 %n) { %a = alloca i32, align 64\n %b = alloca i8, i64 %n\n"
                     "call void asm sideeffect \"\", \"r,r,~{bx}\"(ptr %a, ptr %b)\n ret void }"},
    {"x86_64", "declare x86_amx @llvm.x86.tilezero.internal(i16, i16)\n"
               "declare void @llvm.x86.tilestored64.internal(i16, i16, ptr, i64, x86_amx)\n"
               "define void @f(ptr %p) \"target-features\"=\"+amx-tile,+avx512f\" {\n"
               "%t = call x86_amx @llvm.x86.tilezero.internal(i16 8, i16 32)\n"
               "call void @llvm.x86.tilestored64.internal(i16 8, i16 32, ptr %p, i64 32, x86_amx "
               "%t)\n ret void }"},
#if LLVM_VERSION_MAJOR >= 22
    {"linux", "define void @f() { call void @llvm.reloc.none(metadata !\"kept\")\n ret void }"},
    {"x86_64", "declare void @use()\n define void @f(float %x) { call void @use()\n"
               "call void (...) @llvm.fake.use(float %x)\n ret void }"},
#endif
#if LLVM_VERSION_MAJOR >= 19
    {"x86_64", "define i256 @f(i256 %x, i256 %y) { %z = udiv i256 %x, %y\n ret i256 %z }"},
    {"x86_64", "define double @f() { %x = sitofp i256 3 to double\n ret double %x }"},
#endif
    {"x86_64", FUNCTION("\"target-cpu\"=\"skylake\" \"target-features\"=\"+avx2\"")},
    {"x86_64-linux", FUNCTION("\"target-features\"=\"+retpoline-indirect-calls\"")},
    {"x86_64-linux", FUNCTION("\"split-stack\"")},
    {"x86_64-linux", FUNCTION("\"patchable-function-entry\"=\"2\" \"function-instrument\"="
                              "\"xray-always\"")},
    {"x86_64", "declare void @llvm.experimental.stackmap(i64, i32, ...)\n define void @f(i64 %x) {"
               "call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0, i64 %x)\n"
               "ret void }"},
    {"aarch64", FUNCTION("\"target-cpu\"=\"cortex-a57\" \"target-features\"=\"+lse,+sve\"")},
    {"powerpc64le", FUNCTION("\"target-cpu\"=\"pwr10\"")},
    {"riscv", FUNCTION("\"target-features\"=\"+m,+c,+f,+d,+relax\"")},
    {"armv7", FUNCTION("\"target-features\"=\"+thumb-mode,+neon\"")},
};

/* After or before each of these, the compiler makes its passes again, or its machine too. */
static const sample unsettling[] = {
    {"", DEBUG_INFO("nounwind", "!\"Dwarf Version\", i32 3")},
    {"linux", DEBUG_INFO("uwtable", "!\"Dwarf Version\", i32 5")},
    {"windows", DEBUG_INFO("", "!\"CodeView\", i32 1")},
    {"", WITH_FLAG("!\"PIC Level\", i32 2")},
    {"x86_64-linux", WITH_FLAG("!\"cf-protection-branch\", i32 1")},
    {"aarch64-linux", WITH_FLAG("!\"branch-target-enforcement\", i32 1")},
    {"windows", WITH_FLAG("!\"cfguard\", i32 2")},
    {"", FUNCTION("\"no-signed-zeros-fp-math\"=\"true\" \"unsafe-fp-math\"=\"true\"")},
    {"", FUNCTION("\"unsafe-fp-math\"=\"true\" \"no-nans-fp-math\"=\"true\"")},
    {"", FUNCTION("") "define void @g() \"unsafe-fp-math\"=\"true\" { ret void }"},
    {"", WITH_FLAG("!\"override-stack-alignment\", i32 64")},
    {"linux", WITH_FLAG("!\"CG Profile\", !1") "!1 = !{!2}\n !2 = !{ptr @f, ptr @use, i64 9}"},
    {"", FUNCTION("sspreq")},
    {"", FUNCTION("gc \"shadow-stack\"")},
    {"",
     "@llvm.used = appending global [1 x ptr] [ptr @f], section \"llvm.metadata\"\n" FUNCTION("")},
#if LLVM_VERSION_MAJOR >= 19
    {"powerpc64le",
     "define i32 @f() { %x = call i32 @llvm.ppc.fixed.addr.ld(i32 1)\n ret i32 %x }"},
#endif
    {"riscv", WITH_FLAG("!\"SmallDataLimit\", i32 0")},
    {"riscv", WITH_FLAG("!\"SmallDataLimit\", i32 64")},
    {"riscv64", WITH_FLAG("!\"target-abi\", !\"lp64\"")},
};

static void assert_as_new(fixture *f, const char *triple, const sample *next)
{
    if (!strstr(triple, next->only_for))
        return;
    pln_llvm_output expected = {0};
    pln_llvm_compiler *fresh = pln_llvm_compiler_new(f->pipeline, f->machine, NULL, &f->error);
    if (compile_text(fresh, "test.ll", next->text, &expected, &f->error) != PLN_OK)
        fail_msg("%s: %s in\n%s", triple, f->error.message, next->text);
    pln_buffer copy = copy_of(&expected);
    compiled(f, next->text);
    if (!is_same(&copy, &f->output))
        fail_msg("%s: a used compiler gives other bytes for\n%s", triple, next->text);
    pln_buffer_free(&copy);
    pln_llvm_compiler_free(fresh);
}

static void use_target(fixture *f, const char *triple, LLVMCodeGenOptLevel level,
                       LLVMRelocMode relocation)
{
    char *normalized = LLVMNormalizeTargetTriple(triple);
    use_machine(f, new_relocating_machine(normalized, level, relocation));
    LLVMDisposeMessage(normalized);
    make_compiler(f, new_builder(f), NULL);
}

static void check_target(fixture *f, const char *triple, LLVMCodeGenOptLevel level,
                         LLVMRelocMode relocation)
{
    use_target(f, triple, level, relocation);
    for (size_t i = 0; i < PLN_COUNT(samples); i++)
        assert_as_new(f, triple, &samples[i]);
    for (size_t i = PLN_COUNT(samples); i-- > 0;) {
        assert_as_new(f, triple, &samples[i]);
        assert_as_new(f, triple, &samples[i % 2]);
    }
    /* GlobalISel gives up on a few of them. */
    size_t most = pln_pipeline_find(f->pipeline, "irtranslator") ? PLN_COUNT(samples) / 3 : 1;
    if (!pln_pipeline_find(f->pipeline, "ppc-merge-strings"))
        assert_true(pln_llvm_compiler_builds(f->compiler) <= most);
    for (size_t i = 0; i < PLN_COUNT(unsettling); i++) {
        assert_as_new(f, triple, &unsettling[i]);
        assert_as_new(f, triple, &unsettling[i]);
        assert_as_new(f, triple, &samples[1]);
    }
}

static void kept_passes_give_the_same_objects(void **state)
{
    static const char *const triples[] = {
        "x86_64-linux-gnu",      "x86_64-apple-macosx", "x86_64-windows-msvc",
        "i686-linux-gnu",        "aarch64-linux-gnu",   "aarch64-apple-macosx",
        "aarch64-windows-msvc",  "powerpc-linux-gnu",   "powerpc64-linux-gnu",
        "powerpc64le-linux-gnu", "riscv64-linux-gnu",   "riscv32-linux-gnu",
        "armv7-linux-gnueabihf"};
    for (size_t i = 0; i < PLN_COUNT(triples); i++) {
        check_target(*state, triples[i], LLVMCodeGenLevelNone, LLVMRelocDefault);
        check_target(*state, triples[i], LLVMCodeGenLevelDefault, LLVMRelocDefault);
    }
    check_target(*state, "x86_64-linux-gnu", LLVMCodeGenLevelDefault, LLVMRelocPIC);
    check_target(*state, "aarch64-linux-gnu", LLVMCodeGenLevelDefault, LLVMRelocPIC);
}

static void other_targets_get_new_passes(void **state)
{
    static const char *const triples[] = {"mipsel-linux-gnu", "hexagon", "wasm32",
                                          "powerpc64-ibm-aix"};
    fixture *f = *state;
    for (size_t i = 0; i < PLN_COUNT(triples); i++) {
        use_target(f, triples[i], LLVMCodeGenLevelDefault, LLVMRelocDefault);
        for (size_t j = 0; j < 3; j++)
            assert_as_new(f, triples[i], &samples[j]);
        assert_int_equal(pln_llvm_compiler_builds(f->compiler), 3);
    }
}

/* What these leave in LLVM's passes shows only if a later module lands at the same addresses. */
static void passes_that_keep_addresses_are_made_again(void **state)
{
    static const struct {
        const char *triple;
        LLVMCodeGenOptLevel level;
        const char *text;
    } cases[] = {
#if LLVM_VERSION_MAJOR < 19
        {X86, LLVMCodeGenLevelNone, FUNCTION("ssp")},
#endif
        {"armv7-linux-gnueabihf", LLVMCodeGenLevelAggressive, SAMPLE},
        {"x86_64-windows-msvc", LLVMCodeGenLevelDefault,
         "declare void @use()\n declare i32 @__C_specific_handler(...)\n"
         "define void @f() personality ptr @__C_specific_handler {\n"
         "invoke void @use() to label %z unwind label %a\n"
         "a: %s = catchswitch within none [label %b] unwind to caller\n"
         "b: %p = catchpad within %s [ptr null]\n catchret from %p to label %z\n z: ret void }"},
    };
    fixture *f = *state;
    for (size_t i = 0; i < PLN_COUNT(cases); i++) {
        use_target(f, cases[i].triple, cases[i].level, LLVMRelocDefault);
        compiled(f, cases[i].text);
        compiled(f, SAMPLE);
        assert_int_equal(pln_llvm_compiler_builds(f->compiler), 2);
    }
}

/* The modules differ only in which slots are arrays, so the slots' addresses recur. */
static void a_stack_protector_forgets_earlier_slots(void **state)
{
    enum { SLOTS = 6 };
    use_target(*state, X86, LLVMCodeGenLevelNone, LLVMRelocDefault);
    for (unsigned arrays = 0; arrays < 1U << SLOTS; arrays++) {
        pln_buffer text = {0};
        pln_sink sink = pln_buffer_sink(&text);
        pln_puts(&sink, "declare void @use(ptr)\n define void @f() sspstrong {\n");
        for (unsigned i = 0; i < SLOTS; i++)
            pln_printf(&sink, "%%s%u = alloca %s\n call void @use(ptr %%s%u)\n", i,
                       arrays >> i & 1 ? "[64 x i8]" : "i32", i);
        pln_puts(&sink, "ret void }");
        assert_as_new(*state, X86, &(const sample){"", pln_buffer_text(&text)});
        pln_buffer_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {WITH_FIXTURE(kept_passes_give_the_same_objects),
                                       WITH_FIXTURE(other_targets_get_new_passes),
                                       WITH_FIXTURE(passes_that_keep_addresses_are_made_again),
                                       WITH_FIXTURE(a_stack_protector_forgets_earlier_slots)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
