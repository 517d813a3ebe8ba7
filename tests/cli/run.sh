# run.sh BIN SCRATCH SCRIPT [PAGE]: runs a test script in a fresh folder, with these helpers.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
bin=$1 scratch=$2 script=$3 page=${4-}
data=$here/../io/data
PATH=$bin:$PATH
rm -rf "$scratch"
mkdir -p "$scratch"
cd "$scratch"

fail() {
    printf 'FAILED: %s\nafter: aclop %s\n' "$1" "${last-}"
    tail -n 50 out err
    exit 1
}

# exits STATUS ARGUMENTS...: runs aclop, keeping what it says in the files out and err.
exits() {
    wanted=$1
    shift
    last=$*
    status=0
    aclop "$@" >out 2>err || status=$?
    [ "$status" = "$wanted" ] || fail "exit status $status, not $wanted"
}

says() { grep -qF -- "$1" out || fail "no '$1' on standard output"; }
says_line() { grep -qxF -- "$1" out || fail "no line '$1' on standard output"; }
never_says() { ! grep -qF -- "$1" out || fail "'$1' on standard output"; }
same() { cmp "$1" "$2" || fail "$1 is not $2"; }

# refuses WORDS ARGUMENTS...: status 2, and one line on standard error that holds the words.
refuses() {
    words=$1
    shift
    exits 2 "$@"
    [ ! -s out ] || fail "something on standard output"
    [ "$(wc -l <err)" -eq 1 ] || fail "not one line on standard error"
    grep -qF -- "$words" err || fail "no '$words' on standard error"
}

. "$here/$script"
