"""Tray, overlay and windows. They show what the engine publishes and never block the UI thread."""
