#!/usr/bin/env bash
# Runs built tests on an emulated processor with AVX-512 and VNNI, which qemu lacks. Bochs emulates a whole
# machine, so it boots a Linux whose only program is the test.
# Usage: tests/emulated/avx512.sh TEST_PROGRAM [ARGUMENTS]
set -euo pipefail
program=$(realpath "$1")
shift
cd "$(dirname "$0")/../.."
out=$PWD/build-bochs

if [ ! -f "$out/disc/kernel" ]; then
  mkdir -p "$out/disc"
  package=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends/ {print $2; exit}')
  (cd "$out" && apt-get -qq -o APT::Sandbox::User=root download "$package")
  dpkg-deb --fsys-tarfile "$out"/linux-image-*.deb | tar -xO --wildcards './boot/vmlinuz-*' >"$out/kernel"
  mv "$out/kernel" "$out/disc/kernel"
fi

rm -rf "$out/root" "$out/serial.txt"
mkdir -p "$out/root/tmp"
ldd "$program" | grep -o '/[^ ]*' | xargs cp --parents -t "$out/root"
cp /bin/busybox "$out/root"
strip -o "$out/root/test" "$program"
cat >"$out/root/init" <<END
#!/busybox sh
/test --gtest_color=no ${*@Q}
echo "The test ended with \$?"
/busybox sleep 1
/busybox poweroff -f
END
chmod +x "$out/root/init"
(cd "$out/root" && find . | cpio --quiet -o -H newc) >"$out/disc/root"

# Bochs 2.7 misstates the sizes of the features that are cleared here, at which Linux would turn AVX off.
cat >"$out/disc/isolinux.cfg" <<END
default test
label test
  kernel /kernel
  append initrd=/root console=ttyS0 quiet panic=-1 mitigations=off cryptomgr.notests clearcpuid=pku,xsaves,xsavec,fsrm
END
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 "$out/disc"
xorriso -as mkisofs -quiet -o "$out/disc.iso" -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table \
  "$out/disc" 2>/dev/null

cat >"$out/bochsrc" <<END
cpu: model=corei7_icelake_u, ips=200000000, reset_on_triple_fault=0
megs: 512
display_library: term
clock: sync=none
ata0-master: type=cdrom, path=$out/disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=$out/serial.txt
sound: driver=dummy
log: $out/bochs.log
END
# Debian's build stops in its debugger first, and reports a power-off as a failure.
echo c | TERM=vt100 timeout 1800 bochs -q -f "$out/bochsrc" >"$out/screen.txt" 2>&1 || true
cat "$out/serial.txt"
grep -q "The test ended with 0" "$out/serial.txt"
