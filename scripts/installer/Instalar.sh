#!/bin/sh
# Sets up a private Python, and hands over to install.py. For Linux and, renamed, for macOS.

here=$(cd "$(dirname "$0")" && pwd)
home=$HOME/.clasificadores
python=$home/python/bin/python
ready=$home/python/listo-@PYTHON@

stop() {
    printf '\n%s\n\nPulsa Intro para cerrar.\n' "$1"
    read -r _
    exit 1
}

# Some file managers run a script with no window.
if [ ! -t 0 ] && [ ! -t 1 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
    command -v gnome-terminal >/dev/null && exec gnome-terminal -- sh "$here/${0##*/}"
    for terminal in konsole x-terminal-emulator xterm; do
        command -v $terminal >/dev/null && exec $terminal -e sh "$here/${0##*/}"
    done
fi

[ -f "$here/programa/install.py" ] ||
    stop 'Falta la carpeta «programa». Descomprime todo el ZIP, y abre «Instalar» desde ahí.'

if ! { [ -f "$ready" ] && "$python" -I -c 'import sqlite3, ssl' 2>/dev/null; }; then
    system=$(uname -s)-$(uname -m)
    # A terminal under Rosetta would take an Apple processor for an Intel one.
    [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ] && system=Darwin-arm64
    [ -f "$here/programa/micromamba-$system" ] ||
        stop "Este ZIP no es para este ordenador ($system). Descarga el de tu sistema."

    echo 'Vamos a instalar la mesa del curso de clasificadores. No cierres esta ventana.'
    echo 'Descargando Python…'
    rm -rf "$home/python"
    # A copy made so does not carry the mark with which macOS blocks downloads.
    { mkdir -p "$home/descargas" && cat "$here/programa/micromamba-$system" >"$home/descargas/micromamba"; } ||
        stop "No se puede escribir en $home. Comprueba que queda espacio en el disco."
    chmod +x "$home/descargas/micromamba"
    "$home/descargas/micromamba" create --no-rc --yes --root-prefix "$home/descargas/conda" \
        --prefix "$home/python" --override-channels --channel conda-forge python=@PYTHON@ pip \
        >"$home/registro.txt" 2>&1 </dev/null ||
        stop "No se ha podido descargar Python. Comprueba la conexión a internet y que quedan 2 GB libres; si estás en la red de tu centro, prueba en otra. Después abre otra vez «Instalar»: seguirá por donde iba. El detalle técnico está en $home/registro.txt"
    : >"$ready"
fi

"$python" -I -X utf8 "$here/programa/install.py" || stop ''
