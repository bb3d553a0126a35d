#!/bin/sh
# docs/testing.md has a row for each rule, and each test that it names is in the file that it links.
set -eu
cd "$(dirname "$0")/../../docs"

for rule in $(seq 25); do
    links=$(grep "^| $rule |" testing.md | grep -o '\[[^]]*\]([^)]*)') || {
        echo "Rule $rule has no test."
        exit 1
    }
    echo "$links" | tr -d '[)' | while IFS=']' read -r name path; do
        grep -qF -- "$name" "${path#(}" || {
            echo "Rule $rule: there is no '$name' in ${path#(}."
            exit 1
        }
    done
done
