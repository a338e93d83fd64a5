#!/usr/bin/env bash
# Cuts the gallery's fonts down from Debian's fonts-noto-core, fonts-noto-cjk, fonts-noto-color-emoji,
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

# These hold only ASCII and the letters of the scene in languages/.
cd languages
letters() { LC_ALL=C tr -d '\000-\177' <"locales/$1.po"; }
cut "$system/truetype/noto/NotoSans-Regular.ttf" fonts/latin.ttf --unicodes=20-7e,ad
for pair in ar:Arabic he:Hebrew th:Thai hi:Devanagari; do
    script=${pair#*:}
    # Shaping takes Thai U+0E33 apart into these two.
    cut "$system/truetype/noto/NotoSans$script-Regular.ttf" "fonts/${script,}.ttf" \
        --text="$(letters "${pair%:*}") " --unicodes=e32,e4d
done
faces="$(mktemp -d)"
trap 'rm -r "$faces"' EXIT
for pair in ja:0 ko:1 zh-Hans:2; do
    cut "$system/opentype/noto/NotoSansCJK-Regular.ttc" "$faces/${pair#*:}.otf" --font-number="${pair#*:}" \
        --text="$(letters "${pair%:*}")" --unicodes=20-7e --layout-features=kern,locl,ccmp --desubroutinize
done
"${PYTHON:-python3}" -m fontTools.ttLib "$faces"/*.otf -o fonts/cjk.ttc
