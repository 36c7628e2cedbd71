"""Small numerical methods, on plain lists."""
