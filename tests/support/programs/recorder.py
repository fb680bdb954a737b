"""Runs in a terminal and appends every byte that it receives to the file named by its argument."""

import os
import sys
import tty

tty.setraw(0)
# Ask for bracketed paste, then for a status report, whose answer shows that the terminal has complied.
os.write(1, b"\x1b[?2004h\x1b[5n")
with open(sys.argv[1], "ab", buffering=0) as record:
    while received := os.read(0, 65536):
        record.write(received)
