# shellcheck shell=bash
# What the other scripts share. A part is a list under scripts/packages and, in upper case, most
# often also a CYCLECAST_ option of CMake. Everything here prints to standard error only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

cores() { nproc 2>/dev/null || getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2; }

python_tools=$root/build/python-tools/bin

# install_python_tools: puts what builds and checks the wheel in an environment under build/.
install_python_tools() {
  local names=(scikit-build-core numpy pytest mypy ruff pip) folder=${python_tools%/bin}
  [[ ! -x $python_tools/ruff ]] || return 0
  if has micromamba; then
    micromamba create --quiet -y -p "$folder" -c conda-forge python=3.11 actionlint "${names[@]}" >&2
  else
    install_packages python
    python3 -m venv "$folder" && "$python_tools/pip" install --quiet "${names[@]}" >&2
  fi
}

# configure PART…: turns the parts on in build/. Parts that are on stay on.
configure() {
  local part option options=() cache=$root/build/CMakeCache.txt
  for part in "$@"; do
    option=CYCLECAST_$(tr '[:lower:]' '[:upper:]' <<<"$part")
    if grep -q "^option($option " "$root/CMakeLists.txt" && ! grep -qsx "$option:BOOL=ON" "$cache"; then
      options+=("-D$option=ON")
    fi
  done
  if [[ ${CYCLECAST_LLVM-} ]] && ! grep -qs "^LLVM_DIR:.*/llvm-$CYCLECAST_LLVM/" "$cache"; then
    options+=("-DLLVM_DIR=/usr/lib/llvm-$CYCLECAST_LLVM/lib/cmake/llvm")
  fi
  if ((${#options[@]})) || [[ ! -f $root/build/build.ninja ]]; then
    cmake -S "$root" --preset default --log-level=WARNING ${options[@]+"${options[@]}"} >&2
  fi
}

# build TARGET…: builds what is stale, in silence when nothing is. The spare job keeps every core
# busy until nearer the end.
build() {
  [[ $(ninja -C "$root/build" -n "$@") == *'no work to do'* ]] ||
    ninja -C "$root/build" -j $(($(cores) + 1)) "$@" >&2 </dev/null
}

# set_up "PART…" TARGET…: all three steps. Where there is flock, scripts take turns.
set_up() {
  local parts
  read -ra parts <<<"$1"
  shift
  mkdir -p "$root/build"
  {
    if has flock; then flock 9; fi
    install_packages "${parts[@]}"
    configure "${parts[@]}"
    build "$@"
  } 9>"$root/build/.lock"
}
