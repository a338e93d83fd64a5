#!/usr/bin/env bash
# Cuts the gallery's fonts down from Debian's fonts-noto-core, fonts-noto-color-emoji,
# fonts-comic-neue and fonts-wqy-microhei. Needs fontTools.
set -euo pipefail
cd "$(dirname "$0")/.."
system=/usr/share/fonts
latin='--unicodes=20-7e,a0-17f,2013,2014,2018-201e,2026'

cut() { "${PYTHON:-python3}" -m fontTools.subset "$1" --output-file="$2" --no-hinting --name-IDs='*' "${@:3}"; }

for face in Regular Italic Bold; do
    cut "$system/truetype/noto/NotoSerif-$face.ttf" "themes/novel/NotoSerif-$face.ttf" "$latin"
done
for face in Bold BoldItalic; do
    cut "$system/opentype/comic-neue/ComicNeue-$face.otf" "themes/comic/ComicNeue-$face.otf" "$latin"
done
# These three hold only the letters of gallery.dlg and of the tests.
sample=$(cat gallery.dlg ../view/tests/view/scripts.rs | LC_ALL=C tr -d '\000-\177')
cut "$system/truetype/noto/NotoSansDevanagari-Regular.ttf" fonts/devanagari.ttf --text="$sample"
cut "$system/truetype/wqy/wqy-microhei.ttc" fonts/cjk.ttf --text="$sample" --font-number=0
cut "$system/truetype/noto/NotoColorEmoji.ttf" fonts/emoji.ttf --text="$sample"
