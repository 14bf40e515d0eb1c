# shellcheck shell=sh
# Sourced by lint and run: goes to the top of the checkout, with the pinned tools on PATH.
cd "$(dirname "$0")/../.." || exit 2
if ! cmp -s tests/browser/package-lock.json tests/browser/node_modules/.installed-lock; then
    (cd tests/browser && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error &&
        cp package-lock.json node_modules/.installed-lock) || exit 2
fi
PATH=$PWD/tests/browser/node_modules/.bin:$PATH
