# Programs that inspect the machine, and those that change it.

whoami logname arch: {prints: name}
id: {flags: {-n -u -g: ""}, handler: id}
uname: {flags: {-a -v -o --all: alters}, prints: name}
nproc: {prints: number}
hostname: {flags: {-F --file: read system, -I -i -A: alters}, operands: system, prints: name}
groups users who w last lastlog finger pinky tty uptime free vmstat iostat mpstat sar getconf locale hostid sync: {}
dmidecode lscpu lsblk lsmem lspci lsusb lsmod lshw lsof lsb_release blkid findmnt ipcs sw_vers system_profiler nvidia-smi sensors: {}
ps pstree top htop pmap pwdx netstat getcap: {}
ss: {flags: {-K --kill: system, -D --diag: create}}
pgrep pidof: {flags: {-f --full: "", -l -a --list-name --list-full: alters, -d: text alters, -u -U -g -P -t: text}, handler: pgrep}
getent: {commands: {passwd group services protocols: {}, hosts ahosts: {operands: host...}, shadow gshadow: {does: credential}}}
printenv: {operands: variable..., default: "-"}
dmesg: {flags: {-c -C -D -E --clear --read-clear: system, -n --console-level: text system, -F --file: read}}
journalctl: {flags: {--vacuum-size --vacuum-time --vacuum-files: text system, --rotate --flush: system}}
sysctl: {flags: {-w --write -p --load --system: system}, operands: tunable...}
ldd nm objdump readelf otool size addr2line c++filt: {operands: mention...}
ifconfig: {operands: "text, system..."}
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

pkill killall: {does: system, flags: {-f --full: "", -s --signal -u --user -P --parent -g -t -U: text}, operands: process...}
fuser: {flags: {-k --kill: system}, operands: list...}
reboot shutdown halt poweroff init telinit service launchctl renice killall5 skill logger wall write: {does: system}
umount swapon swapoff losetup modprobe insmod rmmod ldconfig updatedb hwclock timedatectl hostnamectl: {does: system}
iptables ip6tables nft ufw firewall-cmd route arp ethtool nmcli tcpdump update-alternatives defaults xcode-select: {does: system}
mkfs mkfs.* mke2fs mkswap fdisk sfdisk gdisk parted wipefs blkdiscard fsck fsck.* e2fsck cryptsetup diskutil mknod:
  does: system destroy
  operands: mention...
useradd userdel usermod adduser deluser groupadd groupdel groupmod gpasswd passwd chpasswd chsh chage: {does: privilege}

apt apt-get apt-cache aptitude dnf yum zypper apk brew port snap flatpak nix:
  flags: {-o --option -c --config-file --setopt: code}
  commands:
    list search show showpkg info policy depends rdepends deps madison provides outdated leaves config: {}
    "*": {does: system}
dpkg: {does: system, flags: {-l -L -s -S -c -I --list --listfiles --status --search --print-architecture --compare-versions: dry}}
rpm pacman: {does: system, flags: {-q -Q --query: dry, -E --eval --pipe -D --define: code}}
dpkg-query: {}

gpg gpg2 pass op secret-tool security keyctl ssh-add ssh-agent vault sops age: {does: credential, operands: mention...}
ssh-keygen: {does: credential, flags: {-f: read, -t -b -C -N -P -R -F: text}}
openssl:
  syntax: words
  flags: {-in -key -inkey -CA -CAkey -CAfile -signkey -config: read, -out -keyout -writerand: download, -engine -provider: code, -connect: host send}
  commands:
    version rand req x509 genrsa genpkey rsa pkey ecparam verify base64 enc s_client: {operands: mention...}
    dgst md5 sha1 sha256 sha512: {operands: read...}
