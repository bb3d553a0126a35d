/* The debugger's flags. */
#include <passline/debug.h>

#define DEBUG_OPTION(member) offsetof(pln_debug_options, member)

/* A file that is overwritten is named after `=` only, so that an input is never taken for it. */
static const pln_flag debug_flag_rows[] = {
    {"print-before", PLN_FLAG_LIST, DEBUG_OPTION(print_before), "REFS",
     "Print the unit before these steps: names, labels or NAME,N, with commas between"},
    {"print-after", PLN_FLAG_LIST, DEBUG_OPTION(print_after), "REFS",
     "Print the unit after these steps"},
    {"print-before-all", PLN_FLAG_BOOL, DEBUG_OPTION(print_before_all),
     .help = "Print the unit before every step"},
    {"print-after-all", PLN_FLAG_BOOL, DEBUG_OPTION(print_after_all),
     .help = "Print the unit after every step"},
    {"print-changed", PLN_FLAG_CHOICE, DEBUG_OPTION(print_changed), "diff|full",
     "Show each change that a step makes, as a diff or as the whole unit", .bare = "diff"},
    {"filter-print-funcs", PLN_FLAG_LIST, DEBUG_OPTION(filter_print_funcs), "NAMES",
     "Limit the dumps and the report to these units"},
    {"verify-each", PLN_FLAG_BOOL, DEBUG_OPTION(verify_each),
     .help = "Fail at the first step that leaves a unit invalid"},
    {"time-passes", PLN_FLAG_BOOL, DEBUG_OPTION(time_passes),
     .help = "List the time of each stage, step and analysis"},
    {"stats", PLN_FLAG_BOOL, DEBUG_OPTION(stats),
     .help = "List how often each step ran and changed a unit, and what it counted"},
    {"time-trace", PLN_FLAG_TEXT, DEBUG_OPTION(time_trace), "FILE",
     "Write a trace in Chrome's event format", .bare = "trace.json"},
    {"html-report", PLN_FLAG_TEXT, DEBUG_OPTION(html_report), "FILE",
     "Write a page that shows each unit after each step", .bare = "report.html"},
    {"reproducer", PLN_FLAG_TEXT, DEBUG_OPTION(reproducer), "PREFIX",
     "If a step fails, write PREFIX-pipeline.txt, PREFIX-before.ir and the script "
     "PREFIX-replay.sh, which replays it",
     .bare = "reproducer"},
    {"opt-bisect-limit", PLN_FLAG_NUMBER, DEBUG_OPTION(opt_bisect_limit), "N",
     "Number the optimizations as they come, and skip those after N; -1 skips none"},
    {"opt-bisect-log", PLN_FLAG_TEXT, DEBUG_OPTION(opt_bisect_log), "FILE",
     "Append the numbered optimizations to a file", .bare = "-"},
    {"list-optional-steps", PLN_FLAG_TEXT, DEBUG_OPTION(list_optional_steps), "FILE",
     "Append each optional step to a file, as -disable-pass takes it", .bare = "-"},
};

const pln_flag_table pln_debug_flags = {"Debugging", debug_flag_rows, PLN_COUNT(debug_flag_rows)};

bool pln_debug_wanted(const pln_debug_options *options)
{
    pln_debug_options o;
    pln_copy_sized(&o, sizeof o, options);
    return o.print_before.first || o.print_after.first || o.filter_print_funcs.first ||
           o.print_before_all || o.print_after_all || o.verify_each || o.time_passes || o.stats ||
           o.print_changed || o.opt_bisect_limit.is_set || o.opt_bisect_log ||
           o.list_optional_steps || o.time_trace || o.html_report || o.reproducer;
}
