#compdef wick
local wick=$words[1]
if ((CURRENT == 2)); then
  compadd -- $($wick --help | awk '/^  wick / {print $2}')
elif [[ $PREFIX == -* ]]; then
  compadd -- $($wick $words[2] --help 2>/dev/null | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')
else
  [[ $words[CURRENT-1] == -* ]] || compadd -- $($wick new | awk '{print $1}')
  _files
fi
