"""What X11 and Wayland have in common."""
