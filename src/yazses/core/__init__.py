"""Pure behaviour and shared types: no clock, device or thread."""
