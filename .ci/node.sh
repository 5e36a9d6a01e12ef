# Sourced after setup.sh by the scripts that check the review page.

tools=${THERMOLUA_TOOLS:-$root/.build/tools}

# need_npm_packages NAME@VERSION...
# Installs these once, into a folder of their own, and puts them on Node's and the shell's paths.
need_npm_packages() {
  local prefix
  prefix=$tools/npm-$(cksum <<<"$*" | cut -d' ' -f1)
  command -v npm >/dev/null || need_packages npm
  [[ -e $prefix/package-lock.json ]] ||
    npm install --silent --ignore-scripts --save-exact --prefix "$prefix" "$@"
  export NODE_PATH=$prefix/node_modules PATH=$prefix/node_modules/.bin:$PATH
}
