/* Gives each of LLVM's pass objects a name and a descriptor. */
#include "llvm/layer.h"

#include <passline/text.h>

#include <ctype.h>
#include <string.h>

typedef struct naming {
    const char *from, *to;
} naming;

/* Passes that LLVM 15 leaves unregistered, by title. */
static const naming names_by_title[] = {
    {"AArch64 Indirect Thunks", "aarch64-indirect-thunks"},
    {"Local Dynamic TLS Access Clean-up", "x86-cleanup-local-dynamic-tls"},
    {"ResetMachineFunction", "reset-machine-function"},
    {"X86 Atom pad short functions", "x86-pad-short-functions"},
    {"X86 Discriminate Memory Operands", "x86-discriminate-memops"},
    {"X86 DynAlloca Expander", "x86-dyn-alloca-expander"},
    {"X86 Indirect Branch Tracking", "x86-indirect-branch-tracking"},
    {"X86 Indirect Thunks", "x86-indirect-thunks"},
    {"X86 Insert Cache Prefetches", "x86-insert-prefetch"},
    {"X86 PIC Global Base Reg Initialization", "x86-global-base-reg"},
    {"X86 insert wait instruction", "x86-insert-x87-wait"},
    {"X86 vzeroupper inserter", "x86-issue-vzero-upper"},
};

/* From the catalogue's name to that of later versions, for the passes that have both. */
static const naming renamings[] = {
    {"simple-register-coalescing", "register-coalescer"},
    {"expandmemcmp", "expand-memcmp"},
    {"loweremutls", "lower-emutls"},
    {"dwarfehprepare", "dwarf-eh-prepare"},
    {"sjljehprepare", "sjlj-eh-prepare"},
    {"winehprepare", "win-eh-prepare"},
    {"wasmehprepare", "wasm-eh-prepare"},
};

/* Optimizations that the catalogue does not have. Any other such pass counts as required. */
static const char later_optional_passes[] =
    " machine-latecleanup complex-deinterleaving loop-term-fold x86-fixup-inst-tuning"
    " x86-fixup-vector-constants x86-fixup-leas x86-optimize-leas x86-avoid-sfb x86-compress-evex"
    " riscv-opt-w-instrs riscv-fold-masks riscv-move-merge riscv-push-pop-opt riscv-dead-defs ";

static const char backends[] = " aarch64 amdgpu arm avr bpf gcn hexagon lanai loongarch m68k mips"
                               " msp430 mve nvptx nvvm ppc r600 riscv si sparc spirv systemz thumb2"
                               " ve wasm x86 xcore ";

static bool has_word(const char *words, const char *word, size_t size)
{
    for (const char *at = words; (at = strchr(at, ' ')) && at[1]; at++)
        if (strncmp(at + 1, word, size) == 0 && at[size + 1] == ' ')
            return true;
    return false;
}

bool pln_is_one_of(const char *words, const char *word)
{
    return has_word(words, word, strlen(word));
}

bool pln_is_foreign(const char *name, const char *arch)
{
    const char *own = strcmp(arch, "arm") == 0      ? " arm thumb2 mve "
                      : strcmp(arch, "amdgcn") == 0 ? " amdgpu gcn si "
                      : strcmp(arch, "r600") == 0   ? " amdgpu r600 "
                      : strcmp(arch, "nvvm") == 0   ? " nvptx nvvm "
                      : strcmp(arch, "s390") == 0   ? " systemz "
                                                    : NULL;
    size_t size = strcspn(name, "-");
    if (own ? has_word(own, name, size) : size == strlen(arch) && strncmp(name, arch, size) == 0)
        return false;
    return has_word(backends, name, size);
}

const char *pln_current_name(const char *name)
{
    for (size_t i = 0; i < PLN_COUNT(renamings) && LLVM_VERSION_MAJOR > 15; i++)
        if (strcmp(renamings[i].from, name) == 0)
            return renamings[i].to;
    return name;
}

const char *pln_catalogue_name(const char *name)
{
    for (size_t i = 0; i < PLN_COUNT(renamings); i++)
        if (strcmp(renamings[i].to, name) == 0)
            return renamings[i].from;
    return name;
}

/* "Mips Delay Slot Filler" gives "mips-delay-slot-filler". */
static const char *name_from_title(pln_builder *builder, const char *title)
{
    char name[sizeof((pln_shim_description *)NULL)->title];
    size_t size = 0;
    for (; *title; title++)
        if (isalnum((unsigned char)*title))
            name[size++] = (char)tolower((unsigned char)*title);
        else if (size > 0 && name[size - 1] != '-')
            name[size++] = '-';
    size -= size > 0 && name[size - 1] == '-';
    return pln_keep(builder, "%.*s", (int)size, name);
}

static const char *name_of(pln_builder *builder, const pln_layer *layer,
                           const pln_shim_description *described)
{
    const char *argument = described->argument;
    if (described->is_selector && (LLVM_VERSION_MAJOR == 15 || !*argument))
        return pln_keep(builder, "%s-isel", layer->facts.arch);
    for (size_t i = 0; i < PLN_COUNT(names_by_title); i++)
        if (strcmp(names_by_title[i].from, described->title) == 0 &&
            (LLVM_VERSION_MAJOR == 15 || !*argument))
            return names_by_title[i].to;
    if (*argument && !strpbrk(argument, " ,()<>[]@#\";="))
        return pln_keep(builder, "%s", argument);
    return name_from_title(builder, *argument ? argument : described->title);
}

static const pln_pass *keep_pass(pln_builder *builder, const pln_pass *pass)
{
    pln_pass *kept = pln_keep_memory(builder, sizeof *kept);
    if (!kept)
        return &pln_pass_barrier;
    *kept = *pass;
    return kept;
}

/* Joins what the catalogue knows to what the object says. It needs no more than `holding`: LLVM's
   list is right as it stands, even where a target makes its own use of a standard pass. */
static const pln_pass *descriptor(pln_builder *builder, const char *name,
                                  const pln_shim_description *described, pln_properties holding)
{
    const pln_pass *known =
        pln_find_pass(pln_builder_registry(builder), pln_catalogue_name(name), NULL);
    if (!known && described->is_selector)
        known = &pln_pass_isel;
    pln_pass pass = {name, described->unit ? described->unit : &pln_function,
                     .optional = pln_is_one_of(later_optional_passes, name)};
    if (known)
        pass = *known;
    else if (described->unit == &pln_machine_function)
        pass.needs = PLN_MACHINE_CODE;
    pass.needs = (pass.needs | described->needs) & holding;
    pass.provides |= described->provides;
    pass.breaks |= described->breaks;
    if (LLVM_VERSION_MAJOR > 15)
        pass.order = NULL;
    if (known && strcmp(known->name, name) == 0 && pass.needs == known->needs &&
        pass.provides == known->provides && pass.breaks == known->breaks &&
        pass.order == known->order)
        return known;
    pass.name = name;
    pass.title = pln_keep(builder, "%s", described->title);
    return keep_pass(builder, &pass);
}

void pln_list_passes(pln_builder *builder, pln_layer *layer, pln_engine *engine)
{
    size_t count = pln_engine_listed_count(engine);
    layer->listed = pln_keep_memory(builder, count * sizeof *layer->listed);
    if (!layer->listed)
        return;
    layer->listed_count = count;
    pln_properties holding = 0;
    for (size_t i = 0; i < count; i++) {
        pln_shim_description described;
        pln_shim_describe(pln_engine_listed(engine, i), &described);
        const char *name = name_of(builder, layer, &described);
        const pln_pass *pass = descriptor(builder, name, &described, holding);
        holding = (holding & ~pass->breaks) | pass->provides;
        /* With the catalogue's name as its label, the same edits and switches address it. */
        const char *label = strcmp(name, "postmisched") == 0 ? pln_pass_post_ra_sched.name
                                                             : pln_catalogue_name(name);
        layer->listed[i] =
            (pln_listed){pass, label == name ? NULL : label, .is_selector = described.is_selector};
    }
}

const pln_pass *pln_asm_printer_for(pln_builder *builder, const pln_layer *layer)
{
    pln_pass pass = pln_pass_asm_printer;
    pass.name = pln_keep(builder, "%s-asm-printer", layer->facts.arch);
    const pln_pass *known = pln_find_pass(pln_builder_registry(builder), pass.name, NULL);
    if (known && LLVM_VERSION_MAJOR == 15)
        return known;
    return keep_pass(builder, &pass);
}

static const pln_pass *find_in_llvm(pln_builder *builder, const pln_layer *layer, const char *name)
{
    for (size_t i = 0; i < layer->listed_count; i++)
        if (strcmp(layer->listed[i].pass->name, name) == 0)
            return layer->listed[i].pass;
    const pln_pass *printer = pln_asm_printer_for(builder, layer);
    if (strcmp(printer->name, name) == 0)
        return printer;
    pln_shim_pass *object =
        pln_is_foreign(name, layer->facts.arch) ? NULL : pln_shim_registered_pass(name);
    if (!object)
        return NULL;
    pln_shim_description described;
    pln_shim_describe(object, &described);
    pln_shim_delete_pass(object);
    return descriptor(builder, pln_keep(builder, "%s", name), &described, ~(pln_properties)0);
}

bool pln_parse_llvm_name(pln_builder *builder, const char *name, const char *params, bool is_group,
                         void *data)
{
    (void)data;
    const pln_layer *layer = pln_attached(builder, &pln_layer_key);
    const pln_pass *pass = layer && !is_group ? find_in_llvm(builder, layer, name) : NULL;
    if (pass)
        PLN_ADD(builder, pass, .params = params);
    return pass != NULL;
}
