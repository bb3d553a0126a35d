/* The tree, the list, JSON, explain and instance numbers. */
#include "support/test.h"

enum { START, GVN, LICM, DCE, CHECK, UNUSED };

static const pln_pass passes[] = {
    [START] = {"start", &pln_module, .outside_cuts = true},
    [GVN] = {"gvn", &pln_function, .optional = true,
             .params = PLN_PARAMS({"pre", PLN_PARAM_FLAG}, {"depth", PLN_PARAM_NUMBER})},
    [LICM] = {"licm", &pln_loop, .optional = true},
    [DCE] = {"dce", .optional = true},
    [CHECK] = {"check", .params = PLN_PARAMS({"", PLN_PARAM_ANY})},
    [UNUSED] = {"unused"},
};
static const pln_gate hot = {"hot"};
static const pln_gate unnamed = {NULL};

static allocation_counts counts;
static pln_registry *registry;
static pln_pipeline *pipeline;
static pln_buffer output;
static pln_error error;

static int set_up(void **state)
{
    (void)state;
    counts = (allocation_counts){0};
    pln_allocator allocator = counting_allocator(&counts);
    registry = pln_registry_new(&allocator);
    return PLN_REGISTER_PASSES(registry, passes, NULL) || pln_register_gate(registry, &hot, NULL) ||
           pln_register_alias(registry, "value-numbering", &passes[GVN], NULL);
}

static int tear_down(void **state)
{
    (void)state;
    pln_pipeline_free(pipeline);
    pipeline = NULL;
    pln_registry_free(registry);
    pln_buffer_free(&output);
    return counts.live != 0;
}

static void use(pln_builder *builder)
{
    pln_pipeline_free(pipeline);
    pipeline = built(builder);
}

static pln_sink *fresh_sink(void)
{
    static pln_sink sink;
    pln_buffer_clear(&output);
    sink = pln_buffer_sink(&output);
    return &sink;
}

static const char *printed(pln_format format)
{
    assert_ok(pln_print(pipeline, format, fresh_sink(), &error), &error);
    return pln_buffer_text(&output);
}

static const char *explained(const char *ref)
{
    assert_ok(pln_explain(pipeline, ref, fresh_sink(), &error), &error);
    return pln_buffer_text(&output);
}

static void add_check(pln_builder *builder, const pln_step *step, void *data)
{
    (void)step;
    (void)data;
    pln_add_text(builder, "check");
}

/* Two stages, with a group that spans them. The builder then speaks for "-flag". */
static pln_builder *staged(void)
{
    static const pln_wrapper checks = {.after = add_check};
    pln_builder *builder = pln_builder_new(registry);
    pln_set_unit(builder, &pln_module);
    pln_set_origin(builder, (pln_origin){PLN_BY_DEFAULT, "add_early"});
    pln_set_stage(builder, "early");
    pln_add_text(builder, "start,gvn<depth=2>,licm");
    pln_set_origin(builder, (pln_origin){PLN_BY_TARGET, "add_late"});
    pln_set_stage(builder, "late");
    pln_set_wrapper(builder, &checks);
    pln_add_text(builder, "gvn@again");
    pln_set_origin(builder, (pln_origin){PLN_BY_USER, "-flag"});
    return builder;
}

static void each_format_shows_the_pipeline(void **state)
{
    (void)state;
    use(staged());
    assert_string_equal(printed(PLN_FORMAT_LIST), "start\ngvn\nlicm\ngvn\ncheck\n");
    assert_string_equal(printed(PLN_FORMAT_TREE), "early:\n"
                                                  "  start\n"
                                                  "  function\n"
                                                  "  | gvn<depth=2>\n"
                                                  "  | loop\n"
                                                  "  | | licm\n"
                                                  "late:\n"
                                                  "  | gvn@again\n"
                                                  "  | check[wraps-previous]\n");
    assert_contains(printed(PLN_FORMAT_TEXT), "start,function(gvn<depth=2>,loop(licm),gvn@again,");
    assert_contains(printed(PLN_FORMAT_PRETTY), "start,\nfunction(\n  gvn<depth=2>,\n");
    assert_int_equal(pln_print(pipeline, (pln_format)99, fresh_sink(), &error), PLN_ERROR_USAGE);
}

static void the_tree_points_out_edits(void **state)
{
    (void)state;
    pln_builder *builder = pln_builder_new(registry);
    pln_add_text(builder, "dce,check,group()");
    pln_insert_before(builder, "check", &passes[UNUSED]);
    pln_substitute(builder, "dce", &passes[UNUSED]);
    pln_set_origin(builder, (pln_origin){PLN_BY_TARGET});
    pln_insert_after(builder, "check", &passes[UNUSED]);
    pln_set_origin(builder, (pln_origin){PLN_BY_PLUGIN, "extra"});
    pln_add(builder, &passes[UNUSED]);
    use(builder);
    assert_string_equal(printed(PLN_FORMAT_TREE),
                        "unused[optional]  # added by the user; put in place of dce by the user\n"
                        "unused  # inserted at check by the user\n"
                        "check\n"
                        "unused\n"
                        "group\n"
                        "unused  # added by plugin extra\n");
}

static void colour_adds_only_escapes(void **state)
{
    (void)state;
    pln_builder *builder = staged();
    pln_insert_after(builder, "licm", &passes[DCE]);
    use(builder);
    char plain[512] = "";
    size_t size = 0;
    assert_contains(printed(PLN_FORMAT_COLOUR_TREE), "\033[32mdce\033[0m");
    for (const char *at = output.text; *at && size + 1 < sizeof plain; at++) {
        if (*at == '\033')
            at += strcspn(at, "m");
        else
            plain[size++] = *at;
    }
    assert_string_equal(plain, printed(PLN_FORMAT_TREE));
}

static void the_deepest_nesting_is_printed(void **state)
{
    (void)state;
    pln_builder *builder = pln_builder_new(registry);
    for (int i = 0; i < PLN_MAX_DEPTH; i++)
        pln_add(builder, &pln_group);
    pln_add(builder, &passes[DCE]);
    for (int i = 0; i < PLN_MAX_DEPTH; i++)
        pln_end_group(builder);
    use(builder);
    assert_int_equal(strlen(strrchr(printed(PLN_FORMAT_TREE), 'p')),
                     strlen("p\ndce\n") + 2 * PLN_MAX_DEPTH);
    assert_contains(printed(PLN_FORMAT_JSON), "\"group\": 63,");
}

static void explain_lists_steps_that_are_there_and_gone(void **state)
{
    (void)state;
    pln_builder *builder = staged();
    pln_disable(builder, "gvn,0");
    pln_substitute(builder, "licm", &passes[DCE]);
    pln_insert_before(builder, "gvn,0", &passes[GVN]);
    use(builder);
    assert_string_equal(explained(NULL),
                        "  start  early  added by add_early\n"
                        "  gvn,2  early  inserted at gvn,0 by -flag; instance 0 in a cut\n"
                        "- gvn,0  early  disabled by -flag; added by add_early\n"
                        "  dce    early  added by add_early; put in place of licm by -flag\n"
                        "  gvn,1  late   added by the target's add_late\n"
                        "  check  late   a wrapper, added by the target's add_late\n");
    const char *late = "  gvn,1  late  added by the target's add_late\n";
    assert_string_equal(explained("again"), late);
    assert_string_equal(explained("value-numbering,1"), late);
    assert_contains(explained("licm,0"), "  dce  ");
    assert_contains(explained("function"), "inferred from its members");
}

static bool veto_licm(const pln_step *step, void *data)
{
    (void)data;
    return !pln_step_answers_to(step, "licm");
}

static void every_fate_has_its_phrase(void **state)
{
    (void)state;
    pln_builder *builder = pln_builder_new(registry);
    pln_set_origin(builder, (pln_origin){PLN_BY_DEFAULT});
    pln_add_text(builder, "dce@early,dce@first,licm,dce@stats[dependent],slot@hole[optional]");
    PLN_ADD(builder, &passes[GVN], .off = "it is slow");
    pln_add_text(builder, "dce@last,dce@late");
    pln_add_cut(builder, PLN_START_BEFORE, "first");
    pln_set_origin(builder, (pln_origin){PLN_BY_PLUGIN});
    pln_on_before_add(builder, veto_licm, NULL);
    pln_set_origin(builder, (pln_origin){PLN_BY_USER, "-stop"});
    pln_add_cut(builder, PLN_STOP_AFTER, "last");
    use(builder);
    const char *const cases[][3] = {
        {"early", "before the start: start-before=first; added by default", "\"before-start\""},
        {"licm", "vetoed by a plugin;", "\"vetoed\", \"removed_by\": {\"author\": \"plugin\""},
        {"stats", "dropped with licm;", "\"orphaned\", \"removed_by\": null, \"cause\": \"licm\""},
        {"hole", "never filled;", "\"unfilled\""},
        {"gvn", "off: it is slow;", "\"off\", \"removed_by\": null, \"cause\": \"it is slow\""},
        {"late", "after the stop, set by -stop;", "\"after-stop\""},
    };
    for (size_t i = 0; i < PLN_COUNT(cases); i++) {
        assert_contains(explained(cases[i][0]), cases[i][1]);
        assert_contains(printed(PLN_FORMAT_JSON), cases[i][2]);
    }
}

static void assert_unexplained(const char *ref, pln_status status, const char *part)
{
    assert_int_equal(pln_explain(pipeline, ref, fresh_sink(), &error), status);
    assert_contains(error.message, part);
    assert_int_equal(output.size, 0);
}

static void explain_tells_absent_from_unknown(void **state)
{
    (void)state;
    use(staged());
    assert_unexplained("unused", PLN_ERROR_MISSING, "'unused' is not in this pipeline");
    assert_unexplained("gvn,2", PLN_ERROR_MISSING, "the last instance is 'gvn,1'");
    assert_unexplained("lcim", PLN_ERROR_NAME, "licm");
    assert_unexplained("gvn,x", PLN_ERROR_NAME, "decimal digits");
}

/* Many ways for steps to share a name. Each step's parameter or label tells it apart. */
static pln_builder *crowded(void)
{
    pln_builder *builder = staged();
    pln_add_text(builder, "dce@gvn,gvn@off,dce@swapped,group@g(dce@inner,gvn<pre>@gvn),dce@end");
    pln_disable(builder, "off");
    PLN_EDIT(builder, PLN_SUBSTITUTE, "swapped", .text = "gvn");
    PLN_EDIT(builder, PLN_INSERT_BEFORE, "licm", .text = "dce@new,check");
    return builder;
}

static void instance_numbers_address_their_step(void **state)
{
    (void)state;
    use(crowded());
    pln_instance instances[32];
    size_t nodes = pln_pipeline_node_count(pipeline);
    assert_true(nodes < PLN_COUNT(instances));
    assert_ok(pln_pipeline_instances(pipeline, instances, &error), &error);
    assert_int_equal(instances[nodes].in_edit, 3);
    assert_int_equal(instances[nodes].in_cut, PLN_NO_INSTANCE);

    size_t tried = 0;
    for (size_t i = 0; i < nodes; i++) {
        const pln_step *step = pln_pipeline_node(pipeline, i);
        bool hidden = pln_step_is(step, PLN_IS_WRAPPER) || pln_step_is(step, PLN_IS_INFERRED);
        assert_int_equal(instances[i].in_edit == PLN_NO_INSTANCE, hidden);
        if (instances[i].in_cut == PLN_NO_INSTANCE)
            continue;
        pln_builder *edited = crowded();
        pln_builder *cut = crowded();
        const char *name = pln_step_name(step);
        PLN_EDIT(edited, PLN_INSERT_BEFORE,
                 pln_keep(edited, "%s,%d", name, (int)instances[i].in_edit), .text = "unused");
        pln_add_cut(cut, PLN_STOP_BEFORE, pln_keep(cut, "%s,%d", name, (int)instances[i].in_cut));
        pln_pipeline *marked = built(edited);
        pln_pipeline *head = built(cut);
        assert_int_equal(pln_step_index(pln_pipeline_find(marked, "unused")), pln_step_index(step));
        /* A cut before licm also takes what was inserted before it. */
        assert_int_equal(pln_pipeline_count(head),
                         pln_step_index(step) - (pln_step_answers_to(step, "licm") ? 2 : 0));
        pln_pipeline_free(marked);
        pln_pipeline_free(head);
        tried++;
    }
    assert_int_equal(tried, 11);
}

static void json_holds_steps_groups_and_removed_steps(void **state)
{
    (void)state;
    use(pln_builder_new(registry));
    assert_string_equal(printed(PLN_FORMAT_JSON), "{\n  \"version\": 1,\n  \"steps\": [],\n"
                                                  "  \"groups\": [],\n  \"removed\": []\n}\n");
    pln_builder *builder = staged();
    pln_add_text(builder, "licm[if=hot;if-changed=again]");
    PLN_ADD(builder, &passes[UNUSED], .gate = &unnamed);
    pln_disable(builder, "licm,0");
    pln_substitute(builder, "gvn,0", &passes[DCE]);
    use(builder);
    const char *json = printed(PLN_FORMAT_JSON);
    assert_contains(
        json, "\n    {\"name\": \"dce\", \"ref\": \"dce,0\", \"cut_ref\": \"dce,0\", \"index\": 1, "
              "\"group\": 0, \"stage\": \"early\", \"unit\": null, \"label\": null, \"params\": "
              "null, \"gate\": null, \"if_changed\": null, \"marks\": [\"optional\"], "
              "\"added_by\": {\"author\": \"default\", \"name\": \"add_early\"}, \"anchor\": null, "
              "\"requested\": \"gvn\", \"substituted_by\": {\"author\": \"user\", \"name\": "
              "\"-flag\"}, \"fate\": \"kept\", \"removed_by\": null, \"cause\": null},\n");
    assert_contains(json,
                    "\"ref\": \"licm,1\", \"cut_ref\": \"licm,0\", \"index\": 4, \"group\": 1");
    assert_contains(json, "\"gate\": \"hot\", \"if_changed\": \"gvn\"");
    assert_contains(json, "\"gate\": \"\"");
    assert_contains(json, "\"groups\": [\n    {\"name\": \"function\", \"ref\": null");
    assert_contains(json, "\"removed\": [\n    {\"name\": \"licm\", \"ref\": \"licm,0\"");
}

static void hostile_text_stays_text(void **state)
{
    (void)state;
    static const pln_pass odd = {"%s\\'"};
    pln_builder *builder = pln_builder_new(registry);
    pln_set_origin(builder, (pln_origin){PLN_BY_USER, "a\"b"});
    pln_set_stage(builder, "</script>");
    pln_add(builder, &odd);
    PLN_ADD(builder, &passes[CHECK], .params = "\"}\n\033[2J\xFF");
    use(builder);
    const char *json = printed(PLN_FORMAT_JSON);
    assert_contains(json, "\"ref\": \"%s\\\\',0\"");
    assert_contains(json, "\"name\": \"a\\\"b\"");
    assert_contains(json, "\"params\": \"\\\"}");
    assert_null(strpbrk(json, "<\033\xFF"));
    assert_null(strchr(printed(PLN_FORMAT_TREE), '\033'));
    assert_contains(explained("%s\\'"), "  %s\\'  </script>  added by a\"b\n");
}

static pln_status refuse_write(void *data, const char *bytes, size_t size)
{
    (void)data;
    (void)bytes;
    (void)size;
    return PLN_ERROR_IO;
}

static void a_failed_write_is_an_error(void **state)
{
    (void)state;
    use(staged());
    for (pln_format format = PLN_FORMAT_TREE; format <= PLN_FORMAT_COLOUR_TREE; format++)
        assert_int_equal(pln_print(pipeline, format, &(pln_sink){refuse_write}, NULL),
                         PLN_ERROR_IO);
    assert_int_equal(pln_explain(pipeline, NULL, &(pln_sink){refuse_write}, NULL), PLN_ERROR_IO);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    enum { STEPS = 500 };
    static pln_instance instances[STEPS];
    pln_builder *builder = pln_builder_new(registry);
    for (int i = 0; i < STEPS; i++)
        PLN_ADD(builder, &passes[DCE], .label = pln_keep(builder, "label-%d", i));
    use(builder);
    size_t live = counts.live;
    for (int call = 0; call < 3; call++) {
        pln_status status = PLN_ERROR_MEMORY;
        for (size_t later = 1; status == PLN_ERROR_MEMORY; later++) {
            counts.fail_at = counts.calls + later;
            status = call == 0   ? pln_print(pipeline, PLN_FORMAT_JSON, fresh_sink(), NULL)
                     : call == 1 ? pln_explain(pipeline, "dce", fresh_sink(), NULL)
                                 : pln_pipeline_instances(pipeline, instances, NULL);
            assert_int_equal(status, counts.calls < counts.fail_at ? PLN_OK : PLN_ERROR_MEMORY);
            assert_int_equal(counts.live, live);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(each_format_shows_the_pipeline),
        WITH_FIXTURE(the_tree_points_out_edits),
        WITH_FIXTURE(colour_adds_only_escapes),
        WITH_FIXTURE(the_deepest_nesting_is_printed),
        WITH_FIXTURE(explain_lists_steps_that_are_there_and_gone),
        WITH_FIXTURE(every_fate_has_its_phrase),
        WITH_FIXTURE(explain_tells_absent_from_unknown),
        WITH_FIXTURE(instance_numbers_address_their_step),
        WITH_FIXTURE(json_holds_steps_groups_and_removed_steps),
        WITH_FIXTURE(hostile_text_stays_text),
        WITH_FIXTURE(a_failed_write_is_an_error),
        WITH_FIXTURE(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
