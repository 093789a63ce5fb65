# Programs that act on the user's display, sound, clipboard and printers.

pbcopy pbpaste xclip xsel wl-copy wl-paste open xdg-open lp lpr mpv mplayer vlc xterm zenity notify-send: {does: system, operands: mention...}
xset xsetroot xmodmap setxkbmap xrdb xinput wmctrl xkill brightnessctl: {does: system, operands: mention...}
amixer pactl aplay paplay afplay say espeak spd-say lprm cancel: {does: system, operands: mention...}
xhost xrandr xbacklight: {flags: {--auto: system}, operands: system...}
xauth: {does: credential}
xdotool ydotool xte: {does: system unreadable}
xdpyinfo xwininfo xlsclients xlsfonts lpstat lpq fc-list fc-match: {flags: {-h: host}}
gsettings dconf: {commands: {get read list list-keys list-schemas list-recursively dump: {}, "*": {does: system}}}
