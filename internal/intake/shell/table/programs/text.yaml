# Programs that read, search and transform text.

cat: {operands: read..., default: "-", handler: cat}
tee: {flags: {-a --append: ""}, handler: tee}
sponge: {operands: download}
head: {flags: {-n --lines: text, -c --bytes: text alters, -v: alters}, operands: read..., prints: lines}
tail: {flags: {-n --lines -s --sleep-interval --pid: text, -c --bytes: text alters, -v: alters}, operands: read..., prints: lines}
tac: {flags: {-s --separator: text alters}, operands: read..., prints: lines}
sort:
  flags:
    -k --key -t --field-separator -S --buffer-size --parallel --batch-size --sort: text
    -o --output -T --temporary-directory: create
    --files0-from: names
    --random-source: read
    --compress-program: code
  operands: read...
  prints: lines
uniq:
  flags: {-c --count: alters, -f --skip-fields -s --skip-chars -w --check-chars: text}
  operands: read, create
  prints: lines
shuf:
  flags: {-n --head-count: text, -i --input-range: text alters, -e --echo: alters, -o --output: create, --random-source: read}
  operands: read
  prints: lines
wc: {flags: {--files0-from: names}, operands: counted..., prints: number}
cut: {flags: {-d --delimiter: text, -f --fields: text, -c --characters -b --bytes --output-delimiter: text, -s -z --only-delimited --zero-terminated --complement: ""}, operands: read..., handler: cut}
paste: {flags: {-d --delimiters: text}, operands: read...}
join: {flags: {-t -1 -2 -j -a -v -e -o: text}, operands: read...}
column: {flags: {-s --separator -o --output-separator -c -N -R: text}, operands: read...}
fold fmt expand unexpand: {flags: {-w --width -t --tabs: text}, operands: read...}
nl: {flags: {-b -d -f -h -i -l -n -s -v -w: text}, operands: read...}
pr: {flags: {-h -l -w -W -o -N -D: text}, operands: read...}
od: {flags: {-A -j -N -t --address-radix --format --skip-bytes --read-bytes: text}, operands: read...}
hexdump hd: {flags: {-e -n -s: text, -f: read}, operands: read...}
xxd: {syntax: words, flags: {-c -cols -g -l -len -s -seek -o -n: text}, operands: "read, download"}
base64 base32 basenc: {flags: {-w --wrap: text, -o --output: download}, operands: read...}
rev: {operands: read..., handler: rev}
comm cmp tsort look ptx strings uuencode most lolcat tokei wdiff: {operands: read...}
pv: {flags: {-o --output -P --pidfile -U --store-and-forward: create, -s --size -L --rate-limit -N --name -i -w -B: text, -S --stop-at-size: alters}, operands: read..., prints: lines}
bat batcat: {flags: {--pager: code, -l --language -r --line-range --style --theme: text}, operands: read...}
cloc scc: {flags: {-o --output --out --report-file --sql --ignored --found --counted --categorized: create, --extract-with --vcs --strip-comments --format-multi: code}, operands: read...}
ts getopt gettext ngettext tabs infocmp toe zdump manpath json_pp: {}
dircolors colcrt ul: {operands: read...}
ifne: {syntax: front, operands: command}
pee: {operands: shell...}
combine: {operands: "read, text, read"}
datamash: {flags: {--sort-cmd: code}}
csvcut csvgrep csvlook csvsort csvstat csvjson csvjoin csvstack csvformat:
  flags: {-c --columns -C -d --delimiter -m --match -r --regex -e --encoding: mention, -f --file: read}
  operands: read...
gron: {operands: read fetched...}
recode: {does: in-place, operands: "text, read..."}
uchardet chardet chardetect isutf8: {operands: read...}
less more: {flags: {-o -O --log-file --LOG-FILE: create, -p -P -x -z: text, -k --lesskey-file --lesskey-src: code}, operands: paged...}
iconv: {flags: {-f --from-code -t --to-code: text, -o --output: download}, operands: read...}
dos2unix unix2dos mac2unix unix2mac fromdos todos: {does: in-place, operands: read...}
split:
  flags: {-a --suffix-length -b --bytes -C --line-bytes -l --lines -n --number -t --separator --additional-suffix: text, --filter: code}
  does: changes
  operands: read, create
csplit: {flags: {-f --prefix: create, -b --suffix-format -n --digits: text}, does: changes, operands: read}
tr: {syntax: raw, handler: tr}
yes expr factor numfmt col colrm sleep usleep clear reset tput stty cal ncal figlet banner cowsay uuid uuidgen mcookie: {}
bc: {operands: read...}
envsubst: {does: environment}
seq: {flags: {-s --separator -f --format: text alters}, handler: seq}
date gdate:
  flags: {-d --date -v: text, -r --reference: list, -f --file: read, -s --set: text system, -I --iso-8601: text attached}
  handler: date

diff colordiff sdiff diff3:
  flags:
    -r --recursive: recursive follow
    -x --exclude: text
    -U -C -I --ignore-matching-lines -W --width -L --label -F -S -D: text
    -X --exclude-from --from-file --to-file: read
    -o --output: create
    --diff-program: code
  handler: diff
patch:
  flags:
    -p --strip: text
    -i --input: text
    -d --directory: chdir
    -o --output -r --reject-file: create
    -F --fuzz -D --ifdef -V --version-control: text
    -B --prefix -Y --basename-prefix -z --suffix -g --get: code
    -e --ed: unreadable
    --dry-run: dry
  handler: patch
apply_patch applypatch: {syntax: raw, handler: apply-patch}

grep egrep fgrep ggrep zgrep zegrep zfgrep bzgrep xzgrep lzgrep zstdgrep:
  flags:
    -e --regexp: text supplies
    -f --file: read supplies
    -F --fixed-strings: ""
    -E -P --extended-regexp --perl-regexp: ""
    -i -y --ignore-case: ""
    -v --invert-match: ""
    -z --null-data: ""
    -r --recursive: recursive
    -R --dereference-recursive: recursive follow
    -d --directories: text
    --include: text
    --exclude: text
    --exclude-dir: text
    --exclude-from: read
    -l --files-with-matches: ""
    -c --count: ""
    -H --with-filename: alters
    -L --files-without-match: ""
    -n --line-number: alters
    -o -b --only-matching --byte-offset -1 -2 -3 -4 -5 -6 -7 -8 -9: alters
    -A -B -C --after-context --before-context --context: text alters
    -m --max-count -D --devices --label --binary-files --group-separator: text
  handler: grep
rg:
  flags:
    -e --regexp: text supplies
    -f --file: read supplies
    --files --type-list: supplies
    -F --fixed-strings: ""
    -i -S --ignore-case --smart-case: ""
    -v --invert-match: ""
    --passthru --passthrough: ""
    -U --multiline --null-data --crlf -z --search-zip: ""
    -E --encoding: text unreadable
    -g --glob: text
    --iglob: text
    --glob-case-insensitive: ""
    -t --type: text
    --type-add: text
    -. --hidden: ""
    -u --unrestricted: ""
    --no-ignore --no-ignore-vcs --no-ignore-global --no-ignore-exclude --no-ignore-parent --ignore-file-case-insensitive: ""
    -L --follow: follow
    -l --files-with-matches: ""
    -c --count: ""
    -H --with-filename: alters
    -n --line-number: alters
    -o -b --only-matching --json --vimgrep --column --files-without-match --stats: alters
    -A -B -C --after-context --before-context --context -r --replace --path-separator: text alters
    -T --type-not --type-clear -m --max-count -M --max-columns -d --max-depth --maxdepth --max-filesize -j --threads: text
    --sort --sortr --color --colors --engine --context-separator --field-match-separator --field-context-separator: text
    --dfa-size-limit --regex-size-limit --hyperlink-format --pre-glob --generate: text
    --ignore-file --pre --hostname-bin: code
  handler: rg
ag:
  flags:
    -Q -F --literal --fixed-strings: ""
    -v --invert-match: ""
    --hidden -u --unrestricted: ""
    -f --follow: follow
    -l --files-with-matches: ""
    -o -c -L: alters
    -A -B -C -g: text alters
    -G --file-search-regex --ignore --ignore-dir --depth -m --max-count -p --path-to-ignore -W --width: text
    --pager: code
  handler: rg
ack:
  does: recursive
  flags: {-Q --fixed-strings: "", -v --invert-match --passthru: "", -A -B -C -m -t --type --ignore-dir: text, --pager --output --match -x --files-from: code}
  handler: grep
ast-grep: {does: builds, flags: {-p --pattern -l --lang -r --rewrite: text, -U --update-all: in-place}, operands: read...}
sd: {does: in-place, flags: {-f --flags -n: text}, operands: "text, text, read..."}
agrep pcregrep: {does: recursive, operands: "text, read...", flags: {--pager --output: code}}

sed gsed:
  flags:
    -e --expression: text supplies
    -f --file: run supplies
    -i --in-place: text attached in-place
    -l --line-length: text
  handler: sed
awk gawk mawk nawk:
  syntax: front
  flags:
    -e --source: text supplies
    -f --file -E --exec: run supplies
    -i --include: text
    -F --field-separator: text
    -v --assign: text
    -l --load -W: code
    -o -p -d -D --pretty-print --profile --dump-variables --debug: unreadable
  handler: awk
jq gojq:
  flags:
    --arg --argjson: text pair
    --slurpfile --rawfile: read pair
    -f --from-file: read supplies
    --indent: text
    -L: list
  operands: text, read...
  handler: jq
yq:
  flags: {-i --inplace --in-place: in-place, -o --output-format -p --input-format -I --indent: text, -s --split-exp --from-file: code}
  operands: mention, read...
  handler: jq
xmllint: {syntax: words, flags: {-o -output: create, -xpath -encode: text, -schema: read, -shell: unreadable}, operands: read fetched...}
json.tool: {flags: {--indent: text}, operands: "read, create"}
man info: {flags: {-P --pager -C -H --html: code, -o --output: create}, operands: mention...}
vi vim nvim view vimdiff ex ed nano pico emacs code: {does: unreadable, operands: mention...}

pdftotext: {syntax: words, flags: {-f -l -r -enc: text}, operands: "read, create"}
pdfinfo identify ffprobe mediainfo: {operands: mention fetched...}
dot: {flags: {-o: create, -T -K -G -N -E: text}, operands: read...}
pandoc:
  flags: {-o --output --extract-media --log: create, -f --from -t --to -V -M: text, -F --filter -L --lua-filter --pdf-engine -d --defaults: code}
  operands: read fetched...
convert magick montage composite: {syntax: words, flags: {-write: media-out, -script: code}, operands: "media-in..., media-out"}
mogrify: {syntax: words, does: in-place, flags: {-write -path: media-out}, operands: media-in...}
ffmpeg avconv:
  syntax: words
  flags: {-i -attach: media-in, -map -map_metadata -ss -t -to: text, -vf -af -filter -filter_complex -lavfi -safe: code}
  operands: media-out...
exiftool gs: {does: unreadable, operands: mention...}
sqlite3 duckdb psql mysql mysqldump pg_dump pg_dumpall pg_restore mongosh redis-cli: {does: unreadable, operands: mention...}
