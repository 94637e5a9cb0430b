# shellcheck shell=bash
# Installs the lists under scripts/packages with apt. In a list, -N is the major version of LLVM, and
# a name that ends in ? is installed only if the system offers it. This must run in bash 3.2 too.

llvm_versions='22 21 20 19'

has() { command -v "$1" >/dev/null; }

# as_root COMMAND…
as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

can_install() { ((EUID == 0)) || has sudo; }

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]; }

# on_offer PACKAGE…: prints those that apt could install, or has installed.
on_offer() {
  LC_ALL=C apt-cache policy "$@" |
    awk '/^[^ ]/ { name = $1 } $1 == "Candidate:" && $2 != "(none)" { sub(/:.*/, "", name); print name }'
}

# Debian 12 has LLVM 22 only in its security suite, which a minimal system does not list.
add_security_suite() {
  local mirror list=/etc/apt/sources.list.d/bookworm-security.list
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release || return 0
  [[ ${CYCLECAST_LLVM:-22} == 22 && ! -e $list && ! $(on_offer llvm-22-dev) ]] || return 0
  mirror=$(apt-get indextargets --format "\$(REPO_URI)" 'Codename: bookworm' | sed -n 1p)
  echo "Adding Debian's security suite, which has LLVM 22, as $list" >&2
  echo "deb ${mirror%/}-security bookworm-security main" | as_root tee "$list" >/dev/null
  as_root apt-get update -qq >&2 </dev/null
}

# Does its work once for each run of a script.
update_package_lists() {
  [[ ! ${lists_are_fresh-} ]] && can_install || return 0
  lists_are_fresh=yes
  # One source that cannot be reached need not stop the others.
  as_root apt-get update -qq >&2 </dev/null || true
  add_security_suite
}

# Sets `llvm` to the version that CYCLECAST_LLVM names, else to the one that build/ already uses, else
# to the newest on offer. Without the right to install, only what is installed is on offer.
choose_llvm() {
  local version
  llvm=${CYCLECAST_LLVM:-$(sed -n 's|^LLVM_DIR:.*/llvm-\([0-9]*\)/.*|\1|p' \
    "$root/build/CMakeCache.txt" 2>/dev/null || true)}
  [[ ! $llvm ]] || return 0
  for version in $llvm_versions; do
    llvm=$version
    is_installed "llvm-$llvm-dev" && return
    can_install && update_package_lists && [[ $(on_offer "llvm-$llvm-dev") ]] && return
  done
  return 0
}

# packages_of PART…: prints their packages.
packages_of() {
  local part
  for part in "$@"; do
    # Whoever names a compiler has one.
    sed -e "s/-N/-$llvm/" -e "${CXX:+/^g++$/d}" "$root/scripts/packages/$part.txt"
  done | sort -u
}

# Where there is no apt, this says what is needed before the first build, and goes on.
list_packages() {
  local llvm=N
  [[ ! -f $root/build/build.ninja ]] || return 0
  cat >&2 <<END
This system has no apt, so nothing is installed for you. The build needs g++ 12 or clang 19,
CMake 3.25 and Zydis 4, or newer ones. These are its packages as Debian names them, where N is a
version of LLVM from 19 to 22:
$(packages_of "$@" | grep -v '?$' | sed 's/^/  /')
END
  has cmake && has ninja
}

# install_packages PART…: installs those of the parts' packages that are missing.
install_packages() {
  local installed offered package missing=() wanted=() lacking=()
  if ! has apt-get || ! has dpkg-query; then
    list_packages "$@"
    return
  fi
  choose_llvm
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
  while read -r package; do
    grep -qxF -- "${package%\?}" <<<"$installed" && continue
    # An optional package is no reason to ask for a password.
    [[ $package != *\? ]] || { can_install && [[ ${lists_are_fresh-} || $(on_offer "${package%\?}") ]]; } || continue
    missing+=("$package")
  done < <(packages_of "$@")
  ((${#missing[@]})) || return 0
  if ! can_install; then
    echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
    return 1
  fi

  update_package_lists
  offered=$(on_offer "${missing[@]%\?}")
  for package in "${missing[@]}"; do
    if grep -qxF -- "${package%\?}" <<<"$offered"; then
      wanted+=("${package%\?}")
    elif [[ $package != *\? ]]; then
      lacking+=("$package")
    fi
  done
  if ((${#lacking[@]})); then
    echo "This system's apt does not offer: ${lacking[*]}. See docs/installing.md." >&2
    return 1
  fi
  ((${#wanted[@]})) || return 0
  echo "Installing packages: ${wanted[*]}" >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    -o DPkg::Lock::Timeout=600 "${wanted[@]}" >&2 </dev/null
  # CMake then looks for optional packages again.
  touch -c "$root/build/CMakeCache.txt"
}
