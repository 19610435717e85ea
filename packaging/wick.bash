# Completes wick's commands, options and presets by asking the program for them. Anything else is a file.
_wick() {
  local wick=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} names
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    names=$("$wick" --help | awk '/^  wick / {print $2}')
  elif [[ $word == -* ]]; then
    names=$("$wick" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')
  elif [[ $before == --device ]]; then
    names="gpu $("$wick" devices 2>/dev/null | awk '{print $1}')"
  elif [[ $before != -* ]]; then
    names=$("$wick" new | awk '{print $1}')
    mapfile -t COMPREPLY < <(compgen -f -- "$word")
  fi
  mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -W "${names:-}" -- "$word")
}
complete -o default -o filenames -F _wick wick
