#!/usr/bin/env bash
# Gets what Vernier needs and this machine lacks.
#
#   deploy/setup.sh [NEED...]   compiler, ffmpeg, browser, fonts, mesa, test-tools, node, dist or engine
#                               (default: the first four)
#   deploy/setup.sh env         prints the settings that cgo and the tests need, for eval
#   deploy/setup.sh go-env      stores those for cgo with `go env -w`, where editors find them
set -euo pipefail

cache=${XDG_CACHE_HOME:-$HOME/.cache}/vernier
own_ffmpeg=$cache/ffmpeg-8.0
playwright=$cache/playwright-1.66.1
pinned_fonts=$cache/pinned-fonts
font_list=$(realpath "$(dirname "$0")")/../server/internal/fonts/pinned.txt # a release has the fonts themselves instead
packages=() # Debian's names for what is missing

say() { printf 'setup: %s\n' "$*" >&2; }
die() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null; }

# libavcodec 62 is FFmpeg 8.
finds_ffmpeg() {
  pkg-config --exists 'libavcodec >= 62' 'libavcodec < 63' libavdevice libavfilter libavformat libavutil libswresample libswscale 2>/dev/null
}

# Points pkg-config at the cached FFmpeg, unless it already finds one.
locate_ffmpeg() {
  finds_ffmpeg || export PKG_CONFIG_PATH=$own_ffmpeg/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
  finds_ffmpeg && [[ ! -e $own_ffmpeg.unfinished ]]
}

has_file() { compgen -G "$1" >/dev/null; }
has_library() { has_file "/usr/lib*/$1" || has_file "/usr/lib/*/$1"; }

has_font() { [[ -n $(fc-list "$1" 2>/dev/null) ]]; }

has_browser() {
  [[ -n ${VERNIER_CHROMIUM:-} ]] || has chromium-headless-shell || has chrome-headless-shell || has headless_shell || has headless-shell
}

list_missing() {
  case $1 in
    compiler)
      has go || die "Go is not on PATH. Install the version that go.mod names, from your system's packages or Go's own site."
      has "${CC:-cc}" || packages+=(gcc libc6-dev)
      has pkg-config || packages+=(pkg-config) ;;
    ffmpeg) has pkg-config || packages+=(pkg-config) ;;
    browser) has_browser || packages+=(chromium-headless-shell) ;;
    fonts)
      has fc-list || packages+=(fontconfig)
      has_font 'Liberation Sans' || packages+=(fonts-liberation)
      has_font 'DejaVu Sans' || packages+=(fonts-dejavu-core)
      has_font 'Noto Color Emoji' || packages+=(fonts-noto-color-emoji)
      has_font 'Noto Sans CJK JP' || packages+=(fonts-noto-cjk)
      # One small font for each Indic script and for Thai. Noto's would also become the default sans-serif, and change every page.
      local script
      for script in hi=lohit-deva bn=lohit-beng-bengali pa=lohit-guru gu=lohit-gujr or=lohit-orya ta=lohit-taml te=lohit-telu \
        kn=lohit-knda ml=lohit-mlym si=lklug-sinhala th=tlwg-loma-otf; do
        has_font ":lang=${script%=*}" || packages+=("fonts-${script#*=}")
      done ;;
    mesa) # the drivers for --gpu on Intel and AMD, and those that draw on the CPU
      has_library libEGL.so.1 || packages+=(libegl1)
      has_library libEGL_mesa.so.0 || packages+=(libegl-mesa0)
      has_library libGL.so.1 || packages+=(libgl1)
      has_library libGLESv2.so.2 || packages+=(libgles2)
      has_library dri/swrast_dri.so || packages+=(libgl1-mesa-dri)
      has_library libvulkan_lvp.so || packages+=(mesa-vulkan-drivers) ;;
    test-tools)
      list_missing mesa
      has mediainfo || packages+=(mediainfo)
      has haproxy || [[ -x /usr/sbin/haproxy ]] || packages+=(haproxy)
      has python3 || packages+=(python3)
      has xz || packages+=(xz-utils)
      has npm || packages+=(nodejs npm) ;;
    dist)
      has make || packages+=(make)
      has patchelf || packages+=(patchelf) ;;
    engine)
      has dockerd || packages+=(docker.io)
      has mmdebstrap || packages+=(mmdebstrap) ;;
    node) has npm || packages+=(nodejs npm) ;;
    *) die "unknown need '$1': see the top of $0" ;;
  esac
}

install_packages() {
  local as_root=()
  if ((EUID != 0)); then
    as_root=(sudo)
    [[ -t 0 ]] || as_root+=(--non-interactive)
  fi
  has apt-get && { ((EUID == 0)) || has sudo; } || return 1
  say "installing ${packages[*]}"
  "${as_root[@]}" apt-get update -qq || say "some package lists could not be updated"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
}

explain_packages() {
  say "could not install what is missing. On Debian, as root:"
  say "  apt-get install ${packages[*]}"
  say "Elsewhere, install the same under your system's names."
  if [[ ${packages[*]} == *chromium* ]]; then
    say "Any build of chrome-headless-shell serves as the browser: put it on PATH, or its path in VERNIER_CHROMIUM."
  fi
}

get_ffmpeg() {
  locate_ffmpeg && return
  local installer
  installer=$(command -v micromamba || command -v mamba || command -v conda) ||
    die "FFmpeg 8 is missing. Install its development libraries so that pkg-config finds them, or install micromamba or conda and run this again."
  say "installing conda-forge's FFmpeg 8.0 (a GPL build) in $own_ffmpeg"
  mkdir -p "$cache"
  # A conda prefix cannot be moved into place, so a mark tells an interrupted install from a whole one.
  touch "$own_ffmpeg.unfinished"
  rm -rf "$own_ffmpeg"
  "$installer" create --yes --quiet --prefix "$own_ffmpeg" --override-channels --channel conda-forge 'ffmpeg=8.0.*=gpl*' >&2 ||
    die "$installer could not install FFmpeg. Install FFmpeg 8's development libraries so that pkg-config finds them."
  rm "$own_ffmpeg.unfinished"
  locate_ffmpeg || die "pkg-config cannot use the FFmpeg in $own_ffmpeg. Remove that folder and run this again."
}

pinned_font_packages() { awk '$1 != "#" && !seen[$3]++ { print $3 }' "$font_list"; }

# has_pinned FOLDER PACKAGE: whether the folder has that package's pinned fonts, byte for byte.
has_pinned() {
  [[ -d $1 ]] && awk -v package="$2" '$3 == package { print $1 "  " $2 }' "$font_list" | (cd "$1" && sha256sum --check --status 2>/dev/null)
}

# copy_pinned ROOT PACKAGE: takes the fonts and their licence from where the package is installed or unpacked.
copy_pinned() {
  has_pinned "$1/usr/share/fonts" "$2" &&
    install -D -m 644 "$1/usr/share/doc/$2/copyright" "$pinned_fonts/licences/$2" 2>/dev/null &&
    awk -v package="$2" '$3 == package { print $2 }' "$font_list" | xargs -I{} install -D -m 644 "$1/usr/share/fonts/{}" "$pinned_fonts/{}"
}

# Unpacks Debian 12's packages with an apt state of its own, so it needs no root and installs nothing.
# The fonts are checked by their hashes, so a machine without Debian's keys may trust the index.
download_pinned() (
  has apt-get || return 1
  say "downloading from Debian 12: $*"
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work" && mkdir -p lists/partial none || return 1
  echo "deb [trusted=yes arch=amd64] ${DEBIAN_MIRROR:-http://deb.debian.org/debian} bookworm main" >sources.list
  apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/none" -o "Dir::State::Lists=$work/lists"
    -o "Dir::Cache=$work" -o Dir::State::Status=/dev/null -o APT::Architecture=amd64 -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none)
  "${apt[@]}" update >&2 && "${apt[@]}" download "$@" >&2 || return 1
  for package; do
    dpkg-deb --extract "$package"_*.deb root && copy_pinned "$work/root" "$package" || return 1
  done
)

get_pinned_fonts() {
  local package lacking=()
  for package in $(pinned_font_packages); do
    has_pinned "$pinned_fonts" "$package" || copy_pinned "" "$package" || lacking+=("$package")
  done
  ((${#lacking[@]} == 0)) || download_pinned "${lacking[@]}" && return
  say "could not get the pinned fonts of Debian 12's ${lacking[*]}, which baselines need."
  say "Copy the folder pinned-fonts from Vernier's tarball or image to $pinned_fonts."
  return 1
}

# The tests hold our screenshots against Playwright's, play GSAP on our clock, and call vernier mcp with the protocol's own client.
get_playwright() {
  local modules=$playwright/node_modules
  [[ -d $modules/gsap && -d $modules/playwright-core && -d $modules/@modelcontextprotocol/sdk ]] && return
  say "installing Playwright, GSAP and an MCP client, for the tests, in $playwright"
  npm install --silent --prefix "$playwright" --ignore-scripts --no-package-lock --no-audit --no-fund \
    "playwright-core@${playwright##*-}" gsap@3.15.1 @modelcontextprotocol/sdk@1.32.3 >&2 || die "npm could not install them."
}

# The run path lets the programs find the libraries with no variable set.
use_ffmpeg() {
  locate_ffmpeg || die "FFmpeg 8 is missing. Run: make setup"
  local libdir programs
  libdir=$(pkg-config --variable=libdir libavcodec)
  programs=$(pkg-config --variable=prefix libavcodec)/bin
  [[ $libdir == /usr/lib* ]] && return
  local flag=-Wl,-rpath,$libdir
  [[ $flag == *' '* ]] && flag="'$flag'"
  [[ ${CGO_LDFLAGS:-} == *"$flag"* ]] || CGO_LDFLAGS=$flag${CGO_LDFLAGS:+ $CGO_LDFLAGS}
  [[ :$PATH: == *":$programs:"* ]] || PATH=$programs:$PATH
}

print_env() {
  use_ffmpeg
  printf 'export PKG_CONFIG_PATH=%q\nexport CGO_LDFLAGS=%q\nexport PATH=%q\n' "${PKG_CONFIG_PATH:-}" "${CGO_LDFLAGS:-}" "$PATH"
  printf 'export VERNIER_TEST_MODULES=%q\n' "$playwright/node_modules"
}

# Go stores PKG_CONFIG but not PKG_CONFIG_PATH, hence the wrapper.
store_go_env() {
  use_ffmpeg
  mkdir -p "$cache"
  printf '#!/usr/bin/env bash\nPKG_CONFIG_PATH=%q exec pkg-config "$@"\n' "${PKG_CONFIG_PATH:-}" >"$cache/pkg-config"
  chmod +x "$cache/pkg-config"
  go env -w PKG_CONFIG="$cache/pkg-config" CGO_LDFLAGS="${CGO_LDFLAGS:-}"
  say "stored for all of this user's Go builds. To undo: go env -u PKG_CONFIG CGO_LDFLAGS"
}

provide() {
  local need
  for need; do list_missing "$need"; done
  if ((${#packages[@]})) && ! install_packages; then
    explain_packages
    # Without a font, text is drawn in another; without anything else, nothing runs.
    printf '%s\n' "${packages[@]}" | grep -qv '^font' && exit 1
  fi
  if [[ " $* " == *' ffmpeg '* ]]; then get_ffmpeg; fi
  # Only a release cannot do without them.
  if [[ " $* " == *' dist '* ]]; then
    get_pinned_fonts
  elif [[ " $* " == *' fonts '* && -e $font_list ]]; then
    get_pinned_fonts || true
  fi
  if [[ " $* " == *' test-tools '* ]]; then
    use_ffmpeg
    has ffmpeg && has ffprobe || die "the tests need the ffmpeg and ffprobe programs on PATH (Debian: ffmpeg)."
    get_playwright
  fi
}

case ${1:-} in
  env) print_env ;;
  go-env) store_go_env ;;
  '') provide compiler ffmpeg browser fonts ;;
  *) provide "$@" ;;
esac
