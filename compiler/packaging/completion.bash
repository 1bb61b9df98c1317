# Completion for simcc. Commands and options come from the program's own help.
_simcc() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]} choices=
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word == = ]] && word=
    if ((COMP_CWORD == 1)); then
        choices="$("$1" --help | sed -n 's/^  simcc \([a-z]*\) .*/\1/p') --help --version"
    elif [[ $word == -* ]]; then
        choices=$("$1" "$command" --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\).*/\1/p')
    elif [[ $command == show ]] && ((COMP_CWORD == 2)); then
        choices="flat units dae blocks states diagram"
    else
        case $previous in
        --solver) choices="auto euler rk4 rk45 rosenbrock cvode taylor" ;;
        --engine) choices="auto tcc cc" ;;
        --units) choices="off warn error strict" ;;
        --at) choices="start steady" ;;
        --fmi) choices="2 3" ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _simcc simcc
