#!/bin/sh
# Gathers in data/replay/ what the mix replays. Usage: data/replay.sh CORPORA_FOLDER
set -eu
replay="$(dirname "$0")/replay"
mkdir -p "$replay"
for name in tatoeba chat-written chat-translated; do cp -f "$1/$name.en-fr.tsv" "$replay"; done
for name in dictionary games-and-stories; do xzcat "$1/$name.en-fr.tsv.xz" > "$replay/$name.en-fr.tsv"; done
# Long sentences keep formal text from being forgotten. A third column marks French too poor to learn from.
xzcat "$1/synthetic.en-fr.tsv.xz" | awk -F '\t' 'NF == 2 && split($1, words, " ") >= 18' > "$replay/long.en-fr.tsv"
