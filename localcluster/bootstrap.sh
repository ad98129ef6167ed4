#!/bin/bash
# Prepares a Debian or Ubuntu machine: the few system packages that the local cluster needs, and .venv.
# With --venv-only it prepares just .venv, on any system. When nothing has changed it does nothing.
set -euo pipefail
cd "$(dirname "$0")/.."

# None of these has a service or conflicts with Docker. `up` unpacks containerd, runc and etcd into its cache.
CLUSTER_PACKAGES=(
  buildah ca-certificates debian-archive-keyring iproute2 iptables mmdebstrap mount openssl skopeo xfsprogs
)

say() { echo "bootstrap: $*" >&2; }
fail() { say "$@"; exit 1; }

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    fail "Installing packages needs root, and sudo is not installed."
  fi
}

install_missing() {
  local package missing=()
  command -v apt-get >/dev/null || fail "This is not Debian or Ubuntu; use --venv-only and a cluster of your own."
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "Installing ${missing[*]}"
  as_root apt-get -qq update || say "Some apt sources are broken; going on with the others."
  as_root env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 \
    apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends "${missing[@]}" >/dev/null ||
    fail "apt-get could not install ${missing[*]}; its own message is above."
}

find_python() {
  local python
  for python in ${PYTHON:+"$PYTHON"} python3 python3.14 python3.13 python3.12 python3.11; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$python"
      return
    fi
  done
  return 1
}

create_venv() {
  local python
  if ! command -v python3 >/dev/null && command -v apt-get >/dev/null; then
    install_missing python3-venv ca-certificates
  fi
  python=$(find_python) || fail "Python 3.11 or newer is needed; install one, and put it on PATH or name it in PYTHON."
  # Debian ships this part of the standard library as a package of its own.
  if ! "$python" -c 'import ensurepip' 2>/dev/null; then
    install_missing "$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')" ca-certificates
  fi
  say "Creating .venv with $("$python" --version)"
  "$python" -m venv --clear .venv
  .venv/bin/python -m pip install --quiet --disable-pip-version-check "$(grep -o '^uv==[0-9.]*' requirements-dev.txt)"
}

prepare_venv() {
  local stamp=.venv/bootstrapped inputs
  # The folder is an input too: a virtual environment does not survive a move.
  inputs="$PWD $(cat requirements-dev.txt pyproject.toml operator_py/__init__.py | cksum)"
  if [ -x .venv/bin/python ] && [ "$(cat "$stamp" 2>/dev/null)" = "$inputs" ]; then
    return
  fi
  if [ ! -x .venv/bin/python ] || [ ! -x .venv/bin/uv ] || ! grep -qsF "$PWD/.venv" .venv/bin/activate; then
    create_venv
  fi
  say "Installing the Python packages"
  local install=(.venv/bin/uv pip install --quiet --system-certs --python .venv/bin/python)
  "${install[@]}" --requirements requirements-dev.txt
  "${install[@]}" --no-deps --editable .
  echo "$inputs" >"$stamp"
}

case "$*" in
  "") install_missing "${CLUSTER_PACKAGES[@]}" ;;
  --venv-only) ;;
  *) fail "usage: localcluster/bootstrap.sh [--venv-only]" ;;
esac
prepare_venv
