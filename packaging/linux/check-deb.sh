#!/usr/bin/env bash
# Installs a .deb in a fresh Debian root, and there runs the self-test, downloads a model and transcribes.
#   sudo packaging/linux/check-deb.sh dist/yazses_*.deb      (needs debootstrap)
set -euo pipefail
package=${1:?give the .deb to check}
project=$(dirname "$0")/../..
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

# shellcheck source=/dev/null
debootstrap --variant=minbase "$(. /etc/os-release && echo "$VERSION_CODENAME")" "$root" >/dev/null
cp "$package" "$root/tmp/yazses.deb"
cp "$project/audio/report.flac" "$root/tmp"
# Behind a proxy, the download needs the certificates that this machine trusts.
cp /etc/ssl/certs/ca-certificates.crt "$root/tmp/trusted.crt"

cat >"$root/tmp/check" <<'END'
mount -t proc proc /proc
DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends /tmp/yazses.deb >/dev/null
useradd --create-home speaker
as_user() { runuser -u speaker -- env SSL_CERT_FILE=/tmp/trusted.crt "$@"; }
as_user yazses contract run
as_user yazses transcribe --model tiny.en /tmp/report.flac | grep -x 'Please send the report to my manager before lunch.'
# Every library that Qt's X11 and Wayland plugins link against must be among the dependencies.
ldd /opt/yazses/lib/*/site-packages/PySide6/Qt/plugins/platforms/libq{xcb,wayland*}.so >/tmp/linked
if grep 'not found' /tmp/linked; then exit 1; fi
apt-get purge -qq yazses >/dev/null
test ! -e /opt/yazses
END
# Its own mount namespace, so that nothing stays mounted in the folder that is deleted afterwards.
unshare --mount chroot "$root" bash -euo pipefail /tmp/check
echo "$package installs, transcribes and uninstalls"
