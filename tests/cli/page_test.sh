# Runs the "$ " lines of a page's console blocks, which must print just what the page shows.
awk -v language=console -f "$here/blocks.awk" "$page" >.shown
[ -s .shown ]
cp "$bin"/* .
set +e
status=0
sed -n 's/^\$ //p' .shown | while IFS= read -r line; do
    printf '$ %s\n' "$line"
    (exit "$status") # for "echo $?"
    eval "$line" </dev/null 2>&1
    status=$?
done >.printed
diff -u .shown .printed
