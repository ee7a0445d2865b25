# Completion for unbraid. Commands, options and models are read from the program, so they never go stale.

_unbraid_models() {
  "$1" models list --json 2>/dev/null | sed -n "s/^{\"event\":\"$2\",\"model\":\"\([A-Za-z0-9._-]*\)\".*/\1/p"
}

_unbraid() {
  local program=${1/#\~/$HOME} word=$2 previous=$3 command='' commands words=''
  commands=$("$program" --help 2>/dev/null | sed -n 's/^  unbraid \([a-z]*\)   *[A-Z].*/\1/p' | xargs)
  [[ $COMP_CWORD -gt 1 && " $commands " == *" ${COMP_WORDS[1]} "* ]] && command=${COMP_WORDS[1]}

  case $command:$previous in
    analyse:-n | *:--tracker) words="builtin $(_unbraid_models "$program" analyser)" ;;
    voices:-n | similar:-n | style:-n | *:--encoder) words="builtin $(_unbraid_models "$program" encoder)" ;;
    *:-n | *:--name | *:--model | *:--ensemble) words=$(_unbraid_models "$program" model) ;;
    models:models) words='list get add import check save remove' ;;
    models:get | models:check | models:remove) words=$(_unbraid_models "$program" '[a-z]*') ;;
    *:--format) words='wav flac aiff mp3 ogg opus m4a stem' ;;
    *:--stems | *:--two-stems) words='drums bass other vocals' ;;
    *:--mix) words='karaoke acapella guide-vocal no-drums no-bass no-other no-vocals' ;;
    *:--other-method) words='add minus none' ;;
    *:--clip-mode) words='rescale clamp limit' ;;
    *:--daw) words='midi reaper dawproject' ;;
    *:-d | *:--device) words='auto cpu vulkan' ;;
    *:--precision) words='exact fast' ;;
    *)
      if [[ $word == -* ]]; then
        words=$("$program" ${command:+"$command"} --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\).*/\1/p' | tr , ' ')
      elif [[ $COMP_CWORD -eq 1 && -n $word ]] && ! compgen -f -- "$word" >/dev/null; then
        words=$commands
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _unbraid unbraid
