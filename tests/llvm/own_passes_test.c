/* Passes of the host's own among LLVM's, and watching them. */
#include "support.h"

extern pln_create_fn *const aligner_factory;

static void note(pln_call *call, const char *name)
{
    pln_printf(pln_call_context(call), "%s(%s) ", pln_step_name(pln_call_step(call)), name);
}

static const char *name_of(LLVMValueRef value)
{
    size_t size;
    return LLVMGetValueName2(value, &size);
}

static void add_variable(LLVMModuleRef module, pln_call *call)
{
    LLVMTypeRef type = LLVMInt8TypeInContext(LLVMGetModuleContext(module));
    LLVMSetInitializer(LLVMAddGlobal(module, type, pln_call_arg(call)), LLVMConstNull(type));
}

static void drop_return(LLVMValueRef function)
{
    LLVMInstructionEraseFromParent(LLVMGetLastInstruction(LLVMGetLastBasicBlock(function)));
}

PLN_READING_PASS_AS(struct LLVMOpaqueValue, visit, note(call, name_of(unit)))
PLN_VOID_PASS_AS(struct LLVMOpaqueModule, add_variable, add_variable(unit, call))
PLN_VOID_PASS(struct LLVMOpaqueValue, drop_return)
PLN_STATUS_PASS_AS(struct LLVMOpaqueValue, refuse_b, strcmp(name_of(unit), "b") == 0 ? 7 : 0)

static const pln_pass visit = {"visit", &pln_function, .run = PLN_RUN(visit)};
static const pln_pass adder = {"add-variable", &pln_module, .run = PLN_RUN(add_variable)};
static const pln_pass breaker = {"drop-return", &pln_function, .run = PLN_RUN(drop_return)};
static const pln_pass refuse_b = {"refuse-b", &pln_function, .run = PLN_RUN(refuse_b)};

static const char two_functions[] = "define void @a() { ret void }\ndefine void @b() { ret void }";

static bool is_a(void *function, void *data)
{
    (void)data;
    return strcmp(name_of(function), "a") == 0;
}

static void c_functions_run_on_functions_and_modules(void **state)
{
    static const pln_gate only_a = {.is_open = is_a};
    static char variable[] = "from_a_pass";
    fixture *f = *state;
    pln_buffer notes = {0};
    pln_sink sink = pln_buffer_sink(&notes);
    assert_ok(pln_register_pass(f->registry, &visit, &f->error), &f->error);
    pln_builder *builder = new_builder(f);
    PLN_EDIT(builder, PLN_INSERT_BEFORE, "verify,0", .slot = {&adder, .arg = variable});
    PLN_EDIT(builder, PLN_INSERT_AFTER, "codegenprepare", .text = "repeat<2>(visit)");
    PLN_EDIT(builder, PLN_INSERT_BEFORE, "virtregrewriter", .slot = {&visit, .gate = &only_a});
    make_compiler(f, builder, &(const pln_llvm_config){0, PLN_LLVM_ASSEMBLY, .context = &sink});
    assert_contains(compiled(f, two_functions), "from_a_pass:");
    assert_string_equal(notes.text, "visit(a) visit(a) visit(a) visit(b) visit(b) ");
    pln_buffer_free(&notes);
}

static void a_failed_pass_ends_the_compilation(void **state)
{
    const char *const anchors[] = {"verify,0", "machine-cse", "greedy,1", "prologepilog"};
    fixture *f = *state;
    for (size_t i = 0; i < PLN_COUNT(anchors); i++) {
        pln_builder *builder = new_builder(f);
        pln_insert_after(builder, anchors[i], &refuse_b);
        make_compiler(f, builder, NULL);
        assert_int_equal(try_compiling(f, two_functions), PLN_ERROR_RUN);
        assert_contains(f->error.message, "in function 'b'");
        assert_contains(f->error.message, "refuse-b");
        compiled(f, SAMPLE);
    }
}

static void ir_that_a_pass_broke_is_an_error(void **state)
{
    fixture *f = *state;
    pln_builder *builder = new_builder(f);
    pln_insert_before(builder, "verify,0", &breaker);
    make_compiler(f, builder, NULL);
    assert_int_equal(try_compiling(f, two_functions), PLN_ERROR_RUN);
    assert_contains(f->error.message, "after 'drop-return', the IR is not valid");
}

static void a_factory_makes_a_machine_pass(void **state)
{
    const pln_pass aligner = {"align", PLN_MACHINE_PASS(0), .run = pln_llvm_pass_object,
                              .create = aligner_factory,
                              .params = PLN_PARAMS({"bytes", PLN_PARAM_NUMBER})};
    fixture *f = *state;
    pln_builder *builder = new_builder(f);
    PLN_EDIT(builder, PLN_INSERT_AFTER, "block-placement",
             .slot = {&aligner, .params = "bytes=512"});
    make_compiler(f, builder, ASSEMBLY);
    assert_contains(compiled(f, SAMPLE), ".p2align\t9");

    builder = new_builder(f);
    PLN_EDIT(builder, PLN_INSERT_AFTER, "block-placement", .slot = {&aligner, .params = "bytes=3"});
    assert_no_compiler(f, builder, PLN_ERROR_PARAM, "'align' failed: 3 is no power of two");
    forget_pipeline(f);
}

typedef struct watcher {
    long open_units, open_steps, steps, failures;
} watcher;

#define COUNTING(name, change)                                                                     \
    static pln_status name(const pln_event *event, void *data, pln_error *error)                   \
    {                                                                                              \
        watcher *seen = data;                                                                      \
        (void)error;                                                                               \
        assert_non_null(event->unit);                                                              \
        change;                                                                                    \
        return PLN_OK;                                                                             \
    }

COUNTING(enter, seen->open_units++)
COUNTING(leave, seen->open_units--)
COUNTING(before, assert_int_equal(seen->open_steps++, 0); seen->steps++)
COUNTING(after, seen->open_steps--)
COUNTING(failed, assert_string_equal(pln_step_name(event->step), "refuse-b"); seen->failures++)

static void events_pair_up_and_change_nothing(void **state)
{
    fixture *f = *state;
    pln_builder *builder = new_builder(f);
    pln_insert_after(builder, "machine-cse", &refuse_b);
    make_compiler(f, builder, NULL);
    compiled(f, SAMPLE);
    pln_buffer unwatched = copy_of(&f->output);

    watcher seen = {0};
    pln_llvm_watch(f->compiler, &(const pln_instrument){PLN_INSTRUMENT_INIT, &seen, NULL, enter,
                                                        leave, before, after, .failed = failed});
    compiled(f, SAMPLE);
    assert_true(is_same(&unwatched, &f->output));
    assert_true(seen.steps > (long)pln_pipeline_count(f->pipeline) - 8);
    assert_int_equal(try_compiling(f, two_functions), PLN_ERROR_RUN);
    assert_int_equal(seen.failures, 1);
    assert_int_equal(seen.open_units, 0);
    assert_int_equal(seen.open_steps, 0);
    pln_buffer_free(&unwatched);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(c_functions_run_on_functions_and_modules),
        WITH_FIXTURE(a_failed_pass_ends_the_compilation),
        WITH_FIXTURE(ir_that_a_pass_broke_is_an_error),
        WITH_FIXTURE(a_factory_makes_a_machine_pass),
        WITH_FIXTURE(events_pair_up_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
