# Turns help texts into one man page. Each text is a "Usage:" line, paragraphs, and sections that
# start with a "Title:" line. A section that several commands share appears once.

function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text "\n"
}

function add(text) {
    page[part] = page[part] text
}

function add_usage(text) {
    page["SYNOPSIS"] = page["SYNOPSIS"] roff(text)
}

{ after_blank = blank; blank = !NF }

blank { in_usage = 0; next }

sub(/^Usage: /, "") {
    in_usage = 1
    add_usage($0)
    part = command = ++usages == 1 ? "DESCRIPTION" : "COMMANDS"
    if (usages > 1)
        add(".SS " roff($0))
    listed = 0
    next
}

in_usage { sub(/^ +(or: +)?/, ""); add_usage($0); next }

after_blank && /^[A-Z].*:$/ {
    sub(/:$/, "")
    part = command
    if (usages > 1)
        add(listed++ ? roff("/ " toupper($0)) : ".PP\n" roff("Flags: see " toupper($0)))
    part = toupper($0)
    if (part in page || part == "COMMANDS")
        part = "skipped"
    else
        sections[++section_count] = part
    next
}

/^    / { sub(/^ +/, ""); add(roff($0)); next }

sub(/^  /, "") {
    gap = index($0 "  ", "  ")
    add((part == "EXAMPLES" ? ".PP\n" : ".TP\n.B ") roff(substr($0, 1, gap - 1)))
    $0 = substr($0, gap)
    if (sub(/^ +/, ""))
        add(roff($0))
    next
}

{ add((after_blank ? ".PP\n" : "") roff($0)) }

function section(title) {
    sub(/^\.PP\n/, "", page[title])
    if (page[title] != "")
        printf ".SH %s\n%s", title, page[title]
}

END {
    printf ".TH %s 1 \"\" \"Passline %s\" \"User Commands\"\n.nh\n.ad l\n", toupper(name), version
    printf ".SH NAME\n%s \\- %s\n", name, summary
    printf ".SH SYNOPSIS\n.nf\n%s.fi\n", page["SYNOPSIS"]
    section("DESCRIPTION")
    section("COMMANDS")
    for (i = 1; i <= section_count; i++)
        if (sections[i] !~ /^(ENVIRONMENT|EXAMPLES)$/)
            section(sections[i])
    section("ENVIRONMENT")
    section("EXAMPLES")
    printf ".SH SEE ALSO\n.BR %s (1),\n.BR llc (1)\n", name == "passline" ? "passline\\-llc" : "passline"
}
