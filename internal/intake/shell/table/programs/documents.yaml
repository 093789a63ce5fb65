# Programs that convert and inspect documents, pictures and sound.

pdfgrep:
  flags: {-e --regexp: text supplies, -f --file: read supplies, -r -R --recursive --dereference-recursive: recursive follow, -A -B -C -m --max-count --include --exclude --page-range --password --color: text}
  operands: text, read...
  handler: pdfgrep
pdffonts pdfsig: {syntax: words, flags: {-f -l -opw -upw: text, -add-signature -sign -dump: unreadable}, operands: read...}
pdfunite: {operands: "read..., create"}
pdftoppm pdftocairo pdfimages pdfseparate pdftops pdftohtml:
  syntax: words
  flags: {-f -l -r -rx -ry -x -y -W -H -scale-to -scale-to-x -scale-to-y -opw -upw -enc -zoom -fmt -jpegopt -paper: text}
  operands: read, create...
  handler: converts
antiword: {flags: {-a -p -w -i -x: text, -m: mention}, operands: read...}
catdoc catppt xls2csv unrtf: {flags: {-s -d -f -m -c -b -g -q: mention}, operands: read...}
odt2txt: {flags: {--output: create}, operands: read...}
markdown cmark cmark-gfm lowdown:
  flags: {-o --output -f --file: create, -t --to --width: text, -x --extension -c --extension_configs: code}
  operands: read...
# PostScript and roff are languages, in which a document can open any file.
ps2pdf ps2pdf# ps2ps ps2ascii pdf2ps groff nroff troff: {does: unreadable, operands: mention...}
msgfmt msgcat msguniq: {flags: {-o --output-file -d: create, -f --files-from -D --directory: code}, does: changes, operands: read...}
pygmentize: {flags: {-o: create, -l -f -S -a: text, -O -P: code, -x: unreadable}, operands: read...}
latex pdflatex xelatex lualatex latexmk bibtex biber:
  syntax: words
  does: builds changes
  flags: {-output-directory -outdir -auxdir -jobname -output-file: create, -shell-escape -enable-write18: unreadable, -e -r -lua -pdflatex: code}
  operands: typeset...

optipng: {syntax: words, does: in-place, flags: {-out -dir -log: create}, operands: read...}
jpegoptim: {does: in-place, flags: {-d --dest: create, -m --max -S --size -T --threshold: text, --files-from: code, --files-stdin: unreadable}, operands: read...}
cwebp dwebp gif2webp: {syntax: words, flags: {-o -d: create, -q -m -z -preset: text}, operands: read...}
rsvg-convert gifsicle: {flags: {-o --output: create, -w --width -h --height -f --format: text, -b --batch -e -E --explode --explode-by-name: unreadable, --transform-colormap: code}, operands: read...}
jpegtran cjpeg djpeg: {syntax: words, flags: {-outfile: create, -copy -rotate -flip -crop -quality -scale: text}, operands: "read, create"}
pngcheck jpeginfo tiffinfo webpinfo soxi: {flags: {-d --delete -x -f --file --files-from --files-stdin: unreadable}, operands: read...}
dcraw: {flags: {-c: "", -K -P -p: mention, -b -k -S -H -t -q -m -n -s: text, -z: in-place}, operands: read..., handler: converts}
lame opusenc opusdec: {flags: {-b -B -V -q -m --bitrate --tt --ta --tl --ty --title --artist: text, --ti --picture: read, --nogap --nogapout: unreadable}, operands: "read, create...", handler: converts}
