# Takes commands, flags and choices from the program's own help, so that they cannot go out of date.
_arenascope() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} commands help offers=""
    help=$("$1" --help 2>/dev/null)
    commands=$(awk 'listing && /^  [a-z]/ { print $1 } /^Subcommands:/ { listing = 1 }' <<<"$help")
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        help=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null)
    fi
    if [[ $word == -* ]]; then
        offers=$(grep -oE -- '--[a-z][a-z0-9-]*' <<<"$help")
    elif ((COMP_CWORD == 1)); then
        offers=$commands
    else
        offers=$(awk -v flag="$previous" '$1 == flag && $2 ~ /^[^A-Z]*\|/ { gsub(/\|/, " ", $2); print $2 }' <<<"$help")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
}
complete -o default -F _arenascope arenascope
