# Sourced by examples/quickstart, spec/run and the other scripts: installs what is missing,
# builds the module inside the checkout, and points Lua at it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs those of the Debian packages that are missing, and says so first.
need_packages() {
  local package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "Not a Debian system; going on as if the equivalents of these are installed: $*" >&2
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with apt-get: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

product_packages=(
  gcc libc6-dev make pkg-config lua5.4 liblua5.4-dev luarocks lua-argparse lua-dkjson
  lua-filesystem libopenblas-dev liblapacke-dev libtiff-dev libpng-dev zlib1g-dev libcairo2-dev
  nettle-dev libmatio-dev libhdf5-dev libzip-dev libexpat1-dev libzstd-dev libcharls-dev
  fonts-dejavu-core
)

# build_module [FLAVOUR]
# Each flavour has its own folder in .build, and the one called sanitize gets ASan and UBSan.
build_module() {
  local flavour=${1:-release} sanitize=
  [[ $flavour != sanitize ]] || sanitize=1
  [[ -e $root/.build/$flavour/thermolua/core.so ]] || echo "Building the module ($flavour)" >&2
  make -s -C "$root/csrc" -j "$(nproc)" BUILD="../.build/$flavour" SANITIZE=$sanitize >&2
  export LUA_PATH_5_4="$root/lua/?.lua;$root/lua/?/init.lua;;"
  export LUA_CPATH_5_4="$root/.build/$flavour/?.so;;"
  export PATH="$root/lua/bin:$PATH"
}
