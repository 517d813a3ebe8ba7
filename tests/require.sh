# Sourced by the scripts that set up a Debian or Ubuntu machine.

jobs=$(getconf _NPROCESSORS_ONLN)
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo

install_packages() {
    echo "Installing $*"
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}

require_build_tools() {
    { command -v cmake && command -v make; } >/dev/null || install_packages cmake make
}

require_cmocka() {
    printf '#include <%s.h>\n' stdarg stddef stdint setjmp cmocka |
        ${CC:-cc} -E -x c - >/dev/null 2>&1 || install_packages libcmocka-dev
}
