/* Triples, and the parameters that pass lists do not show. tests/parity checks the lists. */
#include "unit/codegen/fixture.h"

static pln_target target_for(const char *triple)
{
    pln_error error;
    pln_target target = {0};
    assert_ok(pln_target_from_triple(&target, triple, &error), &error);
    return target;
}

TEST(triples_give_facts)
{
    static const struct {
        const char *triple;
        const pln_hooks *hooks;
        pln_object_format format;
        pln_exceptions exceptions;
        bool emulated_tls;
    } cases[] = {
        {NULL, &pln_x86_hooks, PLN_ELF, PLN_EH_DWARF},
        {"", &pln_x86_hooks, PLN_ELF, PLN_EH_DWARF},
        {"linux--x86_64-", &pln_x86_hooks, PLN_ELF, PLN_EH_DWARF},
        {"i686-pc-win32", &pln_x86_hooks, PLN_COFF, PLN_EH_WINDOWS},
        {"i686-w64-mingw32", &pln_x86_hooks, PLN_COFF, PLN_EH_DWARF},
        {"x86_64-pc-cygwin", &pln_x86_hooks, PLN_COFF, PLN_EH_WINDOWS, true},
        {"x86_64-pc-windows-msvc-elf", &pln_x86_hooks, PLN_ELF, PLN_EH_DWARF},
        {"x86_64-pc-windows-macho", &pln_x86_hooks, PLN_MACHO, PLN_EH_DWARF},
        {"amd64-openbsd7.1", &pln_x86_hooks, PLN_ELF, PLN_EH_DWARF, true},
        {"arm64e-apple-ios15-simulator", &pln_aarch64_hooks, PLN_MACHO, PLN_EH_DWARF},
        {"aarch64-w64-windows-gnu", &pln_aarch64_hooks, PLN_COFF, PLN_EH_WINDOWS},
        {"aarch64_be-pc-windows-coff", &pln_aarch64_hooks, PLN_ELF, PLN_EH_WINDOWS},
        {"aarch64-linux-android21", &pln_aarch64_hooks, PLN_ELF, PLN_EH_DWARF, true},
        {"powerpc-ibm-aix7.2", &pln_ppc_hooks, PLN_XCOFF, PLN_EH_AIX},
        {"ppc64le-linux-musl", &pln_ppc_hooks, PLN_ELF, PLN_EH_DWARF},
        {"riscv32-none-elf", &pln_riscv_hooks, PLN_ELF, PLN_EH_DWARF},
        {"generic", &pln_generic_hooks, PLN_ELF, PLN_EH_DWARF},
    };
    for (size_t i = 0; i < PLN_COUNT(cases); i++) {
        pln_target target = target_for(cases[i].triple);
        assert_ptr_equal(target.hooks, cases[i].hooks);
        assert_int_equal(target.object_format, cases[i].format);
        assert_int_equal(target.exception_model, cases[i].exceptions);
        assert_int_equal(target.emulated_tls, cases[i].emulated_tls);
    }
}

TEST(bad_triples)
{
    assert_error(NULL, "-mtriple=aarch46-linux", PLN_ERROR_NAME, "did you mean 'aarch64'");
    assert_error(NULL, "-mtriple=x86_64x", PLN_ERROR_NAME, "'x86_64x' names no");
    assert_error(NULL, "-mtriple=a-very-long-name-for-a-machine", PLN_ERROR_NAME, "names no");
    assert_error(NULL, "-mtriple=x86_64-linux-coff", PLN_ERROR_NAME, "COFF is for Windows");
    assert_error(NULL, "-mtriple=ppc64le-ibm-aix", PLN_ERROR_NAME, "big-endian");
}

TEST(an_older_struct_is_not_overrun)
{
    pln_target target = {offsetof(pln_target, exception_model), .exception_model = PLN_EH_SJLJ};
    assert_int_equal(pln_target_from_triple(&target, "arm64-macosx", NULL), PLN_OK);
    assert_int_equal(target.object_format, PLN_MACHO);
    assert_int_equal(target.exception_model, PLN_EH_SJLJ);
}

TEST(parameters)
{
    static const char *const cases[][3] = {
        {"", "greedy,0", "tile-only"},
        {"", "greedy,1", ""},
        {"-regalloc=greedy", "greedy,0", ""},
        {"-O1", "x86-isel", "O1"},
        {"-mtriple=x86_64-windows", "CFGuard", "dispatch"},
        {"-mtriple=i686-windows", "CFGuard", "check"},
        {"-mtriple=aarch64-windows", "CFGuard", "check"},
        {"-mtriple=x86_64-macosx", "unpack-mi-bundles", "objc-only"},
        {"-mtriple=ppc64", "separate-const-offset-from-gep", "lower-gep"},
        {"-mtriple=aarch64 -O0", "aarch64-stack-tagging", "optnone"},
        {"-mtriple=aarch64 -O3", "machine-cp,2", "copy-instr"},
        {"-mtriple=aarch64 -O3", "global-merge", "max-offset=4095"},
        {"-mtriple=aarch64", "global-merge", "max-offset=4095;size-only;merge-external"},
        {"-mtriple=arm64-ios", "global-merge", "max-offset=4095;size-only"},
    };
    for (size_t i = 0; i < PLN_COUNT(cases); i++)
        assert_params(NULL, cases[i][0], cases[i][1], cases[i][2]);
}

static void add_copy_propagation_too(pln_codegen *cg)
{
    pln_add_inherited(cg);
    pln_add(cg, &pln_pass_machine_cp);
}

TEST(a_ready_made_target_can_be_extended)
{
    const pln_hooks hooks = {PLN_HOOKS_INIT, &pln_x86_hooks,
                             .add_pre_sched2 = add_copy_propagation_too};
    pln_target target = target_for("x86_64-macosx");
    target.hooks = &hooks;
    assert_gives(&target, "", "... x86-pseudo machine-cp post-RA-sched ... unpack-mi-bundles ...");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triples_give_facts),
        cmocka_unit_test(bad_triples),
        cmocka_unit_test(an_older_struct_is_not_overrun),
        cmocka_unit_test(parameters),
        cmocka_unit_test(a_ready_made_target_can_be_extended),
    };
    return RUN_TESTS(tests);
}
