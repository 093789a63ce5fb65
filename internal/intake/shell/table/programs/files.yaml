# Programs that list, make, move and remove files, and that pack them.

ls dir vdir:
  flags:
    -d --directory: ""
    -a -A --all --almost-all: ""
    -l -g -o -n -s -i -m -C -x -F -p -Q -R --recursive --classify: alters
    -I --ignore --hide -w --width -T --tabsize --sort --time --time-style --block-size: text
    --format: text alters
  operands: list...
  default: .
  handler: ls
eza exa lsd df namei lsattr getfacl mountpoint pathchk getfattr filefrag dust duf: {operands: list...}
du: {flags: {--files0-from: mention, -d --max-depth -B --block-size -t --threshold --exclude: text}, operands: list..., default: .}
tree: {flags: {-L -P -I -H -T --filelimit --charset: text, -o: create, --fromfile: unreadable}, operands: list..., default: .}
stat: {flags: {-c --format --printf: text}, operands: list..., handler: stat}
file: {flags: {-f --files-from -m --magic-file: mention, -F --separator -e --exclude: text, -C --compile: changes}, operands: list...}
realpath readlink:
  flags: {-f -e -m --canonicalize: "", -s -z -L --no-symlinks: alters, --relative-to --relative-base: text alters}
  operands: list...
  handler: realpath
basename: {handler: basename}
dirname: {handler: basename}
find gfind: {syntax: raw, handler: find}
fd fdfind:
  flags:
    -H --hidden -u --unrestricted: ""
    -L --follow: follow
    -e --extension: text
    -x -X --exec --exec-batch: text last
    -t --type -d --max-depth --min-depth -E --exclude -S --size -c --color -j --threads -o --owner --changed-within --changed-before --max-results: text
    --base-directory: chdir
    --search-path --format --path-separator: code
  handler: fd
locate mlocate plocate whereis whatis apropos: {}
which: {handler: which}

mkdir: {flags: {-m --mode: mode, -p --parents: ""}, prints: nothing, handler: mkdir}
mktemp:
  flags: {-d --directory: "", -u --dry-run: "", -t: "", -p: text, --tmpdir: text attached, --suffix: text}
  handler: mktemp
touch: {flags: {-d --date -t: text, -r --reference: list}, operands: write..., prints: nothing}
mkfifo: {flags: {-m --mode: mode}, operands: download...}
truncate: {flags: {-s --size: text, -r --reference: list}, operands: write...}
fallocate: {flags: {-l --length -o --offset: text}, operands: write...}
rm: {flags: {-r -R --recursive: recursive}, operands: delete..., handler: rm}
rmdir unlink: {operands: delete...}
trash trash-put rimraf: {does: recursive, operands: delete...}
shred srm wipe: {does: destroy, flags: {-n --iterations -s --size: text}, operands: write...}
chmod:
  flags: {-R --recursive: recursive, -r -w -x -X -s -t: supplies, --reference: code supplies}
  operands: mode, write...
  handler: chmod
chown chgrp:
  flags: {-R --recursive: recursive, -L: follow, --reference: list supplies, --from: text}
  operands: text, write...
chattr setfacl setfattr xattr chflags chcon: {does: system, operands: mention...}
dd: {syntax: raw, handler: dd}
rename: {flags: {-e -E: code}, handler: rename}
cp:
  flags:
    -r -R -a --recursive --archive: recursive
    -L --dereference: follow
    -P -d --no-dereference: ""
    -t --target-directory: text
    -T --no-target-directory: ""
    -s --symbolic-link --symbolic: ""
    -l --link: ""
    --parents: ""
    -S --suffix: code
  handler: copy
mv:
  does: recursive
  flags: {-t --target-directory: text, -T --no-target-directory: "", -S --suffix: code, --exchange: unreadable}
  handler: copy
install:
  flags:
    -d --directory: ""
    -m --mode: mode
    -o --owner -g --group: text
    -t --target-directory: text
    -T --no-target-directory: ""
    -S --suffix --strip-program: code
  handler: copy
ln link:
  flags:
    -s --symbolic: ""
    -r --relative: ""
    -n -h --no-dereference: ""
    -t --target-directory: text
    -T --no-target-directory: ""
    -S --suffix: code
  handler: link

md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum b3sum shasum xxhsum:
  flags: {-a --algorithm -l --length: text}
  operands: read...
  handler: digest
md5 sum cksum crc32: {flags: {-a --algorithm -l --length: text}, operands: read...}
fdupes jdupes:
  does: recursive
  flags: {-s --symlinks: follow, -d --delete -L --link-hard -l --link-soft -B --dedupe: in-place destroy, -y --hash-db --log: code, -o --order: text}
  operands: read...

tar gtar bsdtar:
  flags:
    -c --create -r --append -u --update -A --concatenate --catenate: ""
    -x --extract --get: ""
    -f --file: text
    -C --directory: text
    -T --files-from: text
    -X --exclude-from: read
    -g --listed-incremental --index-file --volno-file: create
    -h --dereference: follow
    -O --to-stdout: ""
    -P --absolute-names: ""
    -i --ignore-zeros: ""
    --exclude: text
    --strip-components: text
    --transform --xform -s: text
    --anchored: ""
    --force-local: ""
    --delete: ""
    --remove-files: ""
    --checkpoint: text attached
    -b --blocking-factor -H --format -N --newer --newer-mtime -V --label -K -L --owner --group --mode --mtime --sort --warning: text
    --to-command: code shell
    -I --use-compress-program --checkpoint-action --rsh-command --rmt-command -F --info-script --new-volume-script: code
    --add-file --suffix: code
    --one-top-level --recursive-unlink: unreadable
  handler: tar
zip:
  flags:
    -r -R --recurse-paths: recursive follow
    -m --move: ""
    -@ --names-stdin: ""
    -TT --unzip-command: code
    -O --out --output-file: create
    -P --password -n -t -b -Z -s: text
    -x --exclude: text
    -i --include: text
  handler: zip
unzip:
  flags: {-l -t -p -c -Z -v -z: "", -d: text, -j: "", -P: text, "-:": unreadable}
  operands: read
  handler: unzip
gzip gunzip pigz unpigz bzip2 bunzip2 xz unxz lzma unlzma zstd unzstd lz4 brotli compress uncompress:
  flags:
    -c --stdout --to-stdout: ""
    -l --list -t --test: ""
    -d --decompress --uncompress: ""
    -k --keep: ""
    -r --recursive: recursive
    -S --suffix: text
    -o --output: create
    -T --threads -p --processes: text
    -N --name --files --files0: unreadable
  operands: read...
  handler: compress
zcat gzcat bzcat: {operands: read..., handler: inflate}
lzcat xzcat zstdcat lz4cat zless zmore bzless bzmore xzless xzmore zipinfo zdiff zcmp bzdiff bzcmp xzdiff xzcmp: {operands: read...}
cpio:
  flags:
    -o --create: ""
    -p --pass-through: ""
    -i --extract: ""
    -t --list: ""
    -F -O -I --file: text
    -H --format -C --io-size -R --owner: text
    -D --directory --rsh-command: code
    -l --link: unreadable
  handler: cpio
ar jar: {syntax: raw, handler: archiver}
7z 7za 7zz rar:
  commands:
    l t: {operands: read}
    a u d: {does: unreadable recursive, operands: "create, read..."}
    "*": {does: unreadable, operands: mention...}
unrar pax zipfile tarfile: {does: unreadable, operands: mention...}
