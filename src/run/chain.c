/* Chains of analyses. */
#include <passline/analysis.h>
#include <passline/registry.h>
#include <passline/runner.h>

#include <string.h>

static const pln_analysis *const *default_members(const pln_chain *chain)
{
    static const pln_analysis *const none[] = {NULL};
    return chain->defaults ? chain->defaults : none;
}

static const pln_analysis *next_member(const pln_registry *registry, const pln_chain *chain,
                                       const pln_entry **entry)
{
    while ((*entry = pln_registry_next(registry, PLN_ANALYSES, *entry)))
        if (((const pln_analysis *)(*entry)->item)->chain == chain)
            return (*entry)->item;
    return NULL;
}

static const pln_analysis *find_member(pln_builder *builder, const pln_chain *chain,
                                       const char *name)
{
    const pln_registry *registry = pln_builder_registry(builder);
    pln_nearest nearest = {name};
    pln_nearest_offer(&nearest, "default");
    const pln_entry *entry = NULL;
    for (const pln_analysis *member; (member = next_member(registry, chain, &entry));) {
        if (strcmp(member->name, name) == 0)
            return member;
        pln_nearest_offer(&nearest, member->name);
    }
    pln_error error;
    pln_error_set(&error, PLN_ERROR_NAME, "'%s' is not an analysis of the chain '%s'", name,
                  chain->name);
    pln_error_suggest(&error, &nearest, "");
    pln_fail(builder, error.status, "%s", error.message);
    return NULL;
}

/* A member that is named again would only give the same answer, so it keeps its first place. */
static void append_member(const pln_analysis **members, const pln_analysis *member)
{
    while (*members && *members != member)
        members++;
    *members = member;
}

void pln_set_chain(pln_builder *builder, const pln_chain *chain, const char *text)
{
    static const char separators[] = ", \t\r\n";
    if (!text || pln_builder_status(builder) != PLN_OK)
        return;
    size_t room = 1;
    for (const pln_entry *entry = NULL; next_member(pln_builder_registry(builder), chain, &entry);)
        room++;
    for (const pln_analysis *const *member = default_members(chain); *member; member++)
        room++;
    const pln_analysis **members = pln_keep_memory(builder, room * sizeof(pln_analysis *));
    if (!members)
        return;
    memset(members, 0, room * sizeof(pln_analysis *));

    while (*(text += strspn(text, separators)) && pln_builder_status(builder) == PLN_OK) {
        const size_t length = strcspn(text, separators);
        char name[PLN_MAX_NAME + 2] = {0};
        memcpy(name, text, length < sizeof name ? length : sizeof name - 1);
        text += length;
        if (strcmp(name, "default") != 0)
            append_member(members, find_member(builder, chain, name));
        else
            for (const pln_analysis *const *member = default_members(chain); *member; member++)
                append_member(members, *member);
    }
    pln_attach(builder, chain, members);
}

const pln_analysis *const *pln_pipeline_chain(const pln_pipeline *pipeline, const pln_chain *chain)
{
    const pln_analysis *const *members = pln_pipeline_attached(pipeline, chain);
    return members ? members : default_members(chain);
}

int pln_ask_chain(pln_call *call, const pln_chain *chain, pln_ask_fn *ask, void *question)
{
    const pln_analysis *const *member =
        pln_pipeline_chain(pln_runner_pipeline(pln_call_runner(call)), chain);
    int answer = 0;
    for (void *result; *member && !answer && (result = pln_analyze(call, *member)); member++)
        answer = ask(*member, result, question);
    return answer;
}
