# Programs that inspect the machine, and those that change it.

whoami logname arch: {prints: name}
id: {flags: {-n -u -g: ""}, handler: id}
uname: {flags: {-a -v -o --all: alters}, prints: name}
nproc: {prints: number}
hostname: {flags: {-F --file: read system, -I -i -A: alters}, operands: system, prints: name}
groups users who w last lastb pinky tty uptime free vmstat iostat mpstat getconf locale hostid sync runlevel tload: {}
lscpu lsblk lsmem lspci lsusb lsmod lsof lsb_release blkid findmnt ipcs sw_vers system_profiler vm_stat: {}
lsfd lsirq lsipc lslocks lslogins lsns lsscsi modinfo numastat systemd-detect-virt systemd-cgls getenforce sestatus atq: {}
ps pstree top htop pmap pwdx netstat getcap getpcaps prtstat slabtop: {}
lastlog: {flags: {-C --clear -S --set: system}}
finger: {operands: finger...}
sar: {flags: {-o: create, -f: mention}}
pidstat: {flags: {-e: code}}
dmidecode: {flags: {--dump-bin: create, --from-dump -d --dev-mem: read}}
lshw: {syntax: words, flags: {-dump: create}}
sensors: {flags: {-s --set: system, -c --config-file: read}}
nvidia-smi:
  syntax: words
  flags: {-f -filename: create, -pm -pl -ac -rac -lgc -rgc -lmc -rmc -r -e -c -p -mig -gpu-reset -persistence-mode -power-limit -compute-mode: system}
domainname dnsdomainname nisdomainname: {flags: {-F --file: read system}, operands: system}
ipcrm ipcmk atrm chvt setenforce rfkill hdparm smartctl eject mdadm tune2fs resize2fs: {does: system, operands: mention...}
ss: {flags: {-K --kill: system, -D --diag: create}}
pgrep pidof:
  flags: {-f --full: "", -v --inverse: "", -l -a --list-name --list-full: alters, -d: text alters, -u -U -G --user --euid --uid --group: text, -g -P -t -s: text}
  handler: pgrep
getent: {commands: {passwd group services protocols: {}, hosts ahosts: {operands: host...}, shadow gshadow: {does: credential}}}
printenv: {operands: variable..., default: "-"}
dmesg: {flags: {-c -C -D -E --clear --read-clear: system, -n --console-level: text system, -F --file: read}}
journalctl: {flags: {--vacuum-size --vacuum-time --vacuum-files: text system, --rotate --flush: system}}
sysctl: {flags: {-w --write -p --load --system: system}, operands: tunable...}
ldd nm objdump readelf otool size addr2line c++filt llvm-nm llvm-objdump llvm-readelf llvm-size: {operands: mention...}
ipcalc sipcalc geoiplookup geoiplookup6: {flags: {-f: read, -h --hostname -o --lookup-host -d --resolve: unreadable}}
iwconfig ifconfig: {operands: "text, system..."}
mount: {flags: {-a --all: system, -t --types: text, -o --options: text system}, operands: system...}
ip:
  commands:
    a addr address l link r route n neigh rule:
      commands: {show list ls get s: {}, "*": {does: system}}
    "*": {does: system}
systemctl:
  flags: {-t --type -p --property --state: text, -H --host: host, --user --no-pager: ""}
  commands:
    status show cat list-units list-unit-files list-timers is-active is-enabled is-failed: {}
    enable link edit: {does: plant system}
    "*": {does: system, operands: process...}

pkill killall skill:
  does: system
  flags: {-f --full: "", --inverse: "", -u -U -G --user --euid --uid --group: text, -s --signal -P --parent -t: text, -F --pidfile: read}
  handler: pkill
killall5: {does: system governor}
fuser: {flags: {-k --kill: system}, operands: list...}
reboot shutdown halt poweroff init telinit renice logger wall write: {does: system}
service launchctl: {does: system, operands: process...}
umount swapon swapoff losetup modprobe insmod rmmod ldconfig updatedb hwclock timedatectl hostnamectl: {does: system}
iptables ip6tables nft ufw firewall-cmd route arp ethtool nmcli tcpdump update-alternatives defaults xcode-select: {does: system}
mkfs mkfs.* mke2fs mkswap fdisk sfdisk gdisk parted wipefs blkdiscard fsck fsck.* e2fsck cryptsetup diskutil mknod:
  does: system destroy
  operands: mention...
addgroup delgroup newusers chfn vipw vigr useradd userdel usermod adduser deluser groupadd groupdel groupmod gpasswd passwd chpasswd chsh chage: {does: privilege}

apt apt-get apt-cache aptitude dnf yum zypper apk brew port snap flatpak nix:
  flags: {-o --option -c --config-file --setopt: code}
  commands:
    list search show showpkg info policy depends rdepends deps madison provides outdated leaves config: {}
    "*": {does: system}
dpkg: {does: system, flags: {-l -L -s -S -c -I --list --listfiles --status --search --print-architecture --compare-versions: dry}}
rpm pacman: {does: system, flags: {-q -Q --query: dry, -E --eval --pipe -D --define: code}}
dpkg-query: {}
apt-file: {commands: {search find list show: {flags: {-f --from-file -D --from-deb: unreadable}}, "*": {does: system}}}
apt-mark: {flags: {-o --option -c --config-file: code}, commands: {showauto showmanual showhold: {}, "*": {does: system}}}
add-apt-repository apt-add-repository apt-key dpkg-reconfigure update-ca-certificates update-rc.d locale-gen mandb: {does: system, operands: mention...}
loginctl:
  flags: {-H --host: host}
  commands:
    list-sessions list-users list-seats show-session show-user session-status user-status: {}
    kill-user terminate-user: {does: system governor}
    "*": {does: system}
createdb createuser pg_ctl pg_ctlcluster: {does: system, operands: mention...}
dropdb dropuser: {does: system destroy}
dpkg-deb: {flags: {-x -X -e -R -b --extract --vextract --control --raw-extract --build: unreadable}, operands: "read, mention..."}
rpm2cpio: {operands: read fetched...}

gpg gpg2 pass op secret-tool security keyctl ssh-add ssh-agent vault sops age: {does: credential, operands: mention...}
ssh-keygen: {does: credential, flags: {-f: read, -t -b -C -N -P -R -F: text}}
openssl:
  syntax: words
  flags: {-in -key -inkey -CA -CAkey -CAfile -signkey -config: read, -out -keyout -writerand: download, -engine -provider: code, -connect: host send}
  commands:
    version rand req x509 genrsa genpkey rsa pkey ecparam verify base64 enc s_client: {operands: mention...}
    dgst md5 sha1 sha256 sha512: {operands: read...}
