#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the image.
set -euo pipefail
umask 022  # Without Landlock, an unprivileged user imports the libraries.
root=$(cd "$(dirname "$0")" && pwd)
root=${root%/source}

apt_install() {
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes "$@"
}

python3 -c 'import ensurepip' || apt_install python3-venv
python3 -c 'import ctypes; ctypes.CDLL("libseccomp.so.2")' || apt_install libseccomp2

# The image's Python only installs uv, which downloads Python 3.15 unless the image has it.
python3 -m venv "$root/bootstrap"
"$root/bootstrap/bin/python" -m pip install --no-cache-dir 'uv>=0.14'
export UV_PYTHON_INSTALL_DIR=$root/python UV_NO_CACHE=1
"$root/bootstrap/bin/python" -m uv venv --no-project --allow-existing --python 3.15 "$root/venv"

python=$root/venv/bin/python
"$python" -m ensurepip
"$python" -m pip install --no-cache-dir --requirement "$root/source/requirements.txt"
site=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -R "$root/source/packages/." "$site"
"$python" -m compileall -q "$site/autograder" "$site/solutions"
