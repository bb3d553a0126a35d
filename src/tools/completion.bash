# shellcheck shell=bash
# Bash completion for passline and passline-llc. Commands, flags and choices come from the
# program's --help, and pass names from `passline passes`.

# Prints the first column of the section TITLE of its input.
_passline_section() {
    awk -v title="$1:" '$0 == title, /^$/ { if (/^  [^ ]/) print $1 }'
}

# PROGRAM TITLE: prints the names in that section of the registry.
_passline_names() {
    "${1%-llc}" passes 2>/dev/null | _passline_section "$2"
}

# PROGRAM [COMMAND]: prints each flag as its help spells it, such as -name[=one|two].
_passline_flags() {
    local flag
    "$@" --help 2>/dev/null | awk '/^  -/ { print $1 }' | while read -r flag; do
        if [[ $flag == *-POINT=* ]]; then
            _passline_names "$1" 'Extension points' | sed "s/.*/${flag%POINT=*}&=TEXT/"
        else
            printf '%s\n' "$flag"
        fi
    done
}

# PROGRAM COMMAND NAME: prints the values that the flag -NAME takes; nothing for a file.
_passline_values() {
    local value
    value=$(_passline_flags "$1" ${2:+"$2"} | tr -d '[]' |
        awk -F= -v flag="-$3" '$1 == flag { print $2 }')
    case $3=$value in
    *\|*) printf '%s\n' "${value//|/$'\n'}" ;;
    regalloc=*) _passline_names "$1" 'Register allocators' ;;
    *=REF* | *=PASS* | *=TEXT) _passline_names "$1" Passes ;;
    esac
}

_passline() {
    local program=${1/#\~/$HOME} last=$2 command='' candidates
    local line=${COMP_LINE:0:COMP_POINT}
    local word=${line##*[[:space:]\'\"]} # whole, although bash splits it at = and :
    local dash=''
    [[ $word == --* ]] && dash=-
    [[ $program == *-llc || $COMP_CWORD == 1 ]] || command=${COMP_WORDS[1]}
    COMPREPLY=()

    if [[ $word == -*=* ]]; then
        word=${word#"$dash"-}
        candidates=$(_passline_values "$program" "$command" "${word%%=*}")
        word=${word##*[=:,(]}
    elif [[ $word == -* ]]; then
        candidates=$(_passline_flags "$program" ${command:+"$command"} |
            sed -e 's/\[.*//' -e 's/=.*/=/' -e "s/^--*/-$dash/")
    elif [[ $program != *-llc && -z $command ]]; then
        candidates=$("$program" --help 2>/dev/null | _passline_section Commands)
    elif [[ $command == explain ]]; then
        candidates=$(_passline_names "$program" Passes)
    fi

    # Bash replaces `last`, so what precedes the word in it is kept. A name is never expanded.
    local candidate
    while read -r candidate; do
        [[ -n $candidate && $candidate == "$word"* ]] && COMPREPLY+=("${last%"$word"}$candidate")
    done <<<"${candidates-}"
    [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *= ]] && compopt -o nospace 2>/dev/null
    return 0
}

complete -o default -F _passline passline passline-llc
