# shellcheck shell=bash
# Sourced by the scripts in demos/ and tests/: installs what is missing, builds, and gets ODE's source.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${ODESAT_BUILD_DIR:-$root/build}
jobs=$(getconf _NPROCESSORS_ONLN)

die() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

has_header() { echo "#include <$1>" | ${CC:-cc} -E - >/dev/null 2>&1; }

# Whether what a Debian package provides is here, however it came.
is_present() {
  case $1 in
  build-essential) command -v cc && command -v c++ && command -v make && has_header stdio.h ;;
  libode-dev) has_header ode/ode.h || pkg-config --exists ode ;;
  libqhull-dev) has_header libqhull_r/qhull_ra.h ;;
  libccd-dev) has_header ccd/ccd.h ;;
  check) has_header check.h ;;
  libgl-dev) has_header GL/glx.h ;;
  libglu1-mesa-dev) has_header GL/glu.h ;;
  libx11-dev) has_header X11/Xlib.h ;;
  locales) test -e /usr/share/i18n/locales/de_DE ;;
  cmake | pkg-config | patch | git | python3 | file | clang | clang-format | clang-tidy | shellcheck | chromium | xauth) command -v "$1" ;;
  *) [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1") == installed* ]] ;;
  esac >/dev/null 2>&1
}

as_root() {
  local sudo=()
  ((EUID == 0)) || sudo=(sudo)
  ((EUID == 0)) || command -v sudo >/dev/null || die "please run as root: $*"
  "${sudo[@]}" "$@"
}

update_package_lists() { as_root apt-get update -qq >&2 || true; } # one dead repository must not stop the rest

# need PACKAGE...
need() {
  local missing=() package
  for package in "$@"; do is_present "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  command -v apt-get >/dev/null || die "please install these, or your system's names for them: ${missing[*]}"
  echo "Installing ${missing[*]}" >&2
  update_package_lists
  quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}

# Shows a command's output only if it fails.
quietly() {
  local log
  log=$("$@" 2>&1) && return 0
  echo "$log" | tail -n 60 >&2
  die "failed: $*"
}

# cmake_build SOURCE FOLDER [CMAKE_OPTION]...
cmake_build() {
  quietly cmake -S "$1" -B "$2" -DCMAKE_RULE_MESSAGES=OFF "${@:3}"
  quietly cmake --build "$2" --parallel "$jobs"
}

build_odesat() {
  need build-essential cmake pkg-config libode-dev libqhull-dev
  [[ -f $build/CMakeCache.txt ]] || echo "Building in $build" >&2
  cmake_build "$root" "$build" "$@"
}

# private_apt FOLDER ARGUMENT...: apt-get with FOLDER/sources.list, leaving the system's state alone.
private_apt() {
  mkdir -p "$1/lists/partial" "$1/cache"
  (cd "$1" && apt-get -qq -o Dir::Etc::sourcelist="$1/sources.list" -o Dir::Etc::sourceparts=- -o Dir::State::lists="$1/lists" \
    -o Dir::Cache="$1/cache" -o APT::Sandbox::User="$(id -un)" "${@:2}")
}

# Prints the mirror and the suite that this system's ODE package comes from.
ode_origin() {
  command -v apt-get >/dev/null || die "this is not Debian or Ubuntu, so set ODE_SOURCE_DIR to a copy of ODE's source"
  local known
  known=$(apt-cache madison libode-dev | grep Packages) || { update_package_lists && known=$(apt-cache madison libode-dev); }
  awk -F'|' '/Packages/ { split($3, words, " "); sub("/[^/]*$", "", words[2]); print words[1], words[2]; exit }' <<<"$known"
}

# ode_source [SUITE]: prints the folder of ODE's upstream source, from the source package of this system or of SUITE.
ode_source() {
  local mirror suite folder=$build/ode-source/${1:-}
  [[ ! -d $folder/ode ]] || { echo "$folder/ode" && return; }
  read -r mirror suite < <(ode_origin) || true
  [[ -n $mirror ]] || die "apt does not know libode-dev. Set ODE_SOURCE_DIR to a copy of ODE's source"
  suite=${1:-$suite}
  folder=$build/ode-source/$suite
  mkdir -p "$folder"
  exec 8>"$folder/lock" && flock 8 # another process may be getting it too
  if [[ ! -d $folder/ode ]]; then
    echo "Getting ODE's source package from $suite" >&2
    mkdir -p "$folder/unpacking"
    echo "deb-src $mirror $suite main $([[ $mirror == *ubuntu* ]] && echo universe)" >"$folder/sources.list"
    quietly private_apt "$folder" update
    quietly private_apt "$folder" source --download-only --tar-only ode
    tar -xf "$folder"/ode_*.orig.tar.* -C "$folder/unpacking" --strip-components=1 --no-same-owner
    mv "$folder/unpacking" "$folder/ode"
    rm -rf "$folder/lists" "$folder/cache"
  fi
  exec 8>&-
  echo "$folder/ode"
}
