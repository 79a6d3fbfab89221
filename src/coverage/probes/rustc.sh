#!/bin/sh
# Cargo's RUSTC_WORKSPACE_WRAPPER. Unlike RUSTFLAGS it leaves the dependencies as they were built.
# With relocated counters, the counts are in the profile's file at all times, so a server may be killed.
exec "$@" -C instrument-coverage -C llvm-args=-runtime-counter-relocation
