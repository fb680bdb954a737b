"""The running app without its face: one queue of events, and the effects that they cause."""
