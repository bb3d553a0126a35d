/* From a triple to a target's facts. As in llc, the parts may come in any order, and those that
   mean nothing here are ignored. */
#include <passline/targets.h>

#include <string.h>

typedef struct architecture {
    const char *word;
    const pln_hooks *hooks;
    const char *name;
    unsigned traits;
} architecture;

#define X86(word, traits)                                                                          \
    {                                                                                              \
        word, &pln_x86_hooks, "x86", PLN_LITTLE_ENDIAN | (traits)                                  \
    }
#define AARCH64(word, traits)                                                                      \
    {                                                                                              \
        word, &pln_aarch64_hooks, "AArch64", PLN_64_BIT | (traits)                                 \
    }
#define PPC(word, traits)                                                                          \
    {                                                                                              \
        word, &pln_ppc_hooks, "PowerPC", traits                                                    \
    }
#define RISCV(word, traits)                                                                        \
    {                                                                                              \
        word, &pln_riscv_hooks, "RISC-V", PLN_LITTLE_ENDIAN | (traits)                             \
    }

static const architecture architectures[] = {
    X86("x86_64", PLN_64_BIT),
    X86("x86_64h", PLN_64_BIT),
    X86("amd64", PLN_64_BIT),
    X86("i386", 0),
    X86("i486", 0),
    X86("i586", 0),
    X86("i686", 0),
    X86("i786", 0),
    X86("i886", 0),
    X86("i986", 0),
    AARCH64("aarch64", PLN_LITTLE_ENDIAN),
    AARCH64("arm64", PLN_LITTLE_ENDIAN),
    AARCH64("arm64e", PLN_LITTLE_ENDIAN),
    AARCH64("aarch64_be", 0),
    AARCH64("aarch64_32", PLN_LITTLE_ENDIAN | PLN_ILP32),
    AARCH64("arm64_32", PLN_LITTLE_ENDIAN | PLN_ILP32),
    PPC("powerpc64le", PLN_64_BIT | PLN_LITTLE_ENDIAN),
    PPC("ppc64le", PLN_64_BIT | PLN_LITTLE_ENDIAN),
    PPC("powerpc64", PLN_64_BIT),
    PPC("ppc64", PLN_64_BIT),
    PPC("ppu", PLN_64_BIT),
    PPC("powerpcle", PLN_LITTLE_ENDIAN),
    PPC("ppcle", PLN_LITTLE_ENDIAN),
    PPC("ppc32le", PLN_LITTLE_ENDIAN),
    PPC("powerpc", 0),
    PPC("powerpcspe", 0),
    PPC("ppc", 0),
    PPC("ppc32", 0),
    RISCV("riscv64", PLN_64_BIT),
    RISCV("riscv32", 0),
    {"generic", &pln_generic_hooks, "generic", 0},
};

/* What the other parts can say, beyond the public traits. */
enum {
    TRAITS = 0xff,
    AIX = 1 << 8,
    EMULATED_TLS = 1 << 9,
    CYGNUS = 1 << 10,
    GNU_TOOLS = 1 << 11,  /* on Windows, not Microsoft's conventions */
    OTHER_TOOLS = 1 << 12 /* an environment that Windows does not know */
};

typedef struct word {
    const char *text;
    unsigned meaning;
} word;

/* A version or a variant may follow these. The first match counts. */
static const word prefixes[] = {
    {"linux", 0},
    {"gnu_ilp32", PLN_ILP32 | OTHER_TOOLS},
    {"gnua", OTHER_TOOLS},
    {"gnue", OTHER_TOOLS},
    {"gnux32", OTHER_TOOLS},
    {"gnu", GNU_TOOLS},
    {"darwin", PLN_DARWIN},
    {"macos", PLN_DARWIN},
    {"ios", PLN_DARWIN},
    {"tvos", PLN_DARWIN},
    {"watchos", PLN_DARWIN},
    {"driverkit", PLN_DARWIN},
    {"windows", PLN_WINDOWS},
    {"win32", PLN_WINDOWS},
    {"mingw", PLN_WINDOWS | GNU_TOOLS},
    {"cygwin", PLN_WINDOWS | GNU_TOOLS | CYGNUS},
    {"cygnus", GNU_TOOLS | CYGNUS},
    {"itanium", GNU_TOOLS},
    {"aix", AIX},
    {"openbsd", EMULATED_TLS},
    {"android", EMULATED_TLS | OTHER_TOOLS},
    {"musl", OTHER_TOOLS},
    {"eabi", OTHER_TOOLS},
    {"code16", OTHER_TOOLS},
    {"simulator", OTHER_TOOLS},
    {"macabi", OTHER_TOOLS},
};

static const word format_suffixes[] = {
    {"elf", PLN_ELF},   {"macho", PLN_MACHO},       {"xcoff", PLN_XCOFF},
    {"coff", PLN_COFF}, {"goff", PLN_OTHER_FORMAT}, {"wasm", PLN_OTHER_FORMAT},
};

typedef struct triple_parts {
    const architecture *architecture;
    unsigned system;
    const word *format; /* if one is named */
} triple_parts;

/* The length of `prefix` if `text` starts with it, and otherwise 0. */
static size_t starts_with(const char *text, const char *prefix)
{
    size_t i = 0;
    while (prefix[i] && prefix[i] == text[i])
        i++;
    return prefix[i] ? 0 : i;
}

static void read_part(triple_parts *parts, const char *part, size_t length)
{
    for (size_t i = 0; i < PLN_COUNT(architectures) && !parts->architecture; i++) {
        if (starts_with(part, architectures[i].word) == length) {
            parts->architecture = &architectures[i];
            return;
        }
    }
    for (size_t i = 0; i < PLN_COUNT(prefixes); i++) {
        size_t matched = starts_with(part, prefixes[i].text);
        if (matched == length) {
            parts->system |= prefixes[i].meaning;
            return;
        }
        if (matched) {
            parts->system |= prefixes[i].meaning;
            break;
        }
    }
    for (size_t i = 0; i < PLN_COUNT(format_suffixes) && !parts->format; i++) {
        size_t size = strlen(format_suffixes[i].text);
        if (size <= length && starts_with(part + length - size, format_suffixes[i].text))
            parts->format = &format_suffixes[i];
    }
}

static pln_object_format usual_format(const pln_target *target, unsigned system)
{
    bool little_endian = target->traits & PLN_LITTLE_ENDIAN;
    if (target->hooks == &pln_ppc_hooks)
        return system & AIX && !little_endian ? PLN_XCOFF : PLN_ELF;
    if (target->hooks == &pln_riscv_hooks || !little_endian)
        return PLN_ELF;
    if (system & PLN_DARWIN)
        return PLN_MACHO;
    return system & PLN_WINDOWS ? PLN_COFF : PLN_ELF;
}

static pln_exceptions usual_exceptions(const pln_target *target, unsigned system)
{
    pln_object_format format = target->object_format;
    bool windows = system & PLN_WINDOWS && !(system & OTHER_TOOLS);
    bool microsoft = windows && !(system & GNU_TOOLS);
    if (target->hooks == &pln_ppc_hooks)
        return format == PLN_XCOFF ? PLN_EH_AIX : PLN_EH_DWARF;
    if (format == PLN_MACHO)
        return PLN_EH_DWARF;
    if (target->hooks == &pln_aarch64_hooks && (microsoft || format == PLN_COFF))
        return PLN_EH_WINDOWS;
    if (target->hooks == &pln_x86_hooks && format != PLN_ELF &&
        (microsoft || (windows && target->traits & PLN_64_BIT)))
        return PLN_EH_WINDOWS;
    return PLN_EH_DWARF;
}

static pln_target describe(const triple_parts *parts)
{
    unsigned system = parts->system;
    pln_target target = {PLN_TARGET_INIT, parts->architecture->name, parts->architecture->hooks,
                         .traits = parts->architecture->traits | (system & TRAITS)};
    /* On Windows, naming COFF is the same as naming no format. */
    bool named = parts->format && !(system & PLN_WINDOWS && parts->format->meaning == PLN_COFF);
    target.object_format =
        named ? (pln_object_format)parts->format->meaning : usual_format(&target, system);
    target.exception_model = usual_exceptions(&target, system);
    if (target.exception_model == PLN_EH_WINDOWS)
        target.traits |= PLN_WINDOWS_UNWIND;
    target.emulated_tls = system & EMULATED_TLS || (system & PLN_WINDOWS && system & CYGNUS);
    bool big_endian_64 = (target.traits & (PLN_64_BIT | PLN_LITTLE_ENDIAN)) == PLN_64_BIT;
    if (target.hooks == &pln_ppc_hooks && (big_endian_64 || system & AIX))
        target.relocation_model = PLN_RELOC_PIC;
    return target;
}

/* NULL if such a machine can exist. */
static const char *contradiction(const pln_target *target, unsigned system)
{
    if (target->object_format == PLN_COFF && !(system & PLN_WINDOWS))
        return "COFF is for Windows alone";
    if (target->hooks == &pln_ppc_hooks && target->traits & PLN_LITTLE_ENDIAN &&
        (system & AIX || target->object_format == PLN_XCOFF))
        return "AIX and XCOFF are big-endian";
    return NULL;
}

static pln_status refuse_triple(const char *triple, pln_error *error)
{
    char first[32] = "";
    size_t length = strcspn(triple, "-");
    strncat(first, triple, length < sizeof first ? length : sizeof first - 1);
    pln_nearest nearest = {first};
    for (size_t i = 0; i < PLN_COUNT(architectures); i++)
        pln_nearest_offer(&nearest, architectures[i].word);
    pln_error_set(error, PLN_ERROR_NAME,
                  "the triple '%.200s' names no PowerPC, x86, AArch64 or RISC-V machine, and is "
                  "not 'generic'",
                  triple);
    pln_error_suggest(error, &nearest, "");
    return PLN_ERROR_NAME;
}

pln_status pln_target_from_triple(pln_target *target, const char *triple, pln_error *error)
{
    if (!triple || !*triple)
        triple = PLN_DEFAULT_TRIPLE;
    triple_parts parts = {0};
    for (const char *part = triple; *part;) {
        size_t length = 0;
        while (part[length] && part[length] != '-')
            length++;
        if (length)
            read_part(&parts, part, length);
        part += length + (part[length] == '-');
    }
    if (!parts.architecture)
        return refuse_triple(triple, error);

    pln_target found = describe(&parts);
    const char *problem = contradiction(&found, parts.system);
    if (problem)
        return pln_error_set(error, PLN_ERROR_NAME, "the triple '%.200s' names no real target: %s",
                             triple, problem);
    if (target->size && target->size < found.size)
        found.size = target->size;
    memcpy(target, &found, found.size);
    return PLN_OK;
}
