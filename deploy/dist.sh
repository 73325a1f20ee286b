#!/usr/bin/env bash
# Gathers bin/, the libraries that it loads, the pinned fonts, the demo and the manual in dist/vernier, and given a version, packs that.
set -euo pipefail
cd "$(dirname "$0")/.."

tree=dist/vernier
rm -rf dist
mkdir -p "$tree"/{bin,lib}
cp bin/vernierd bin/vernier "$tree/bin"
cp -r --parents README.md docs testdata/{gallery,orders.html} deploy/{demo.sh,setup.sh,examples} "$tree"
cp -r "${XDG_CACHE_HOME:-$HOME/.cache}/vernier/pinned-fonts" "$tree" # where deploy/setup.sh dist put them
chmod -R a+rX "$tree/pinned-fonts"

# glibc stays behind: it must be the one that belongs to the machine's loader.
glibc='^(libc|libm|libmvec|libdl|libpthread|librt|libresolv|libutil|libanl)[.]so'
libraries=$(ldd bin/vernierd)
if grep 'not found' <<<"$libraries" >&2; then exit 1; fi
awk -v glibc="$glibc" '$2 == "=>" && $1 !~ glibc && $1 !~ /ld-linux/ { sub(/^[^>]*> /, ""); sub(/ [(]0x.*/, ""); print }' <<<"$libraries" |
  xargs -d '\n' cp -L -t "$tree/lib"
# RPATH, unlike RUNPATH, also serves the libraries' own needs.
# shellcheck disable=SC2016
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$tree/bin/vernierd"

cat >"$tree/lib/NOTICE" <<'END'
These are FFmpeg's libraries and those that they load, unchanged, each under its own licence.
conda-forge's FFmpeg, which Vernier's set-up installs, includes x264 and x265 and is under the GNU GPL.
Whoever passes on vernierd with it must meet the GPL's terms.
END

if (($#)); then
  tarball=dist/vernier-$1-linux-$(go env GOARCH).tar.gz
  tar -czf "$tarball" --owner 0 --group 0 -C dist vernier
  echo "made $tarball"
fi
