#!/usr/bin/env bash
# Runs the pinned Python, whose path is the first argument, apart from the user's own packages.
exec "$(readlink -f "$1")" -I -B "${@:2}"
