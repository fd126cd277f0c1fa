"""What the window knows. Panels read it, change it through its parts, and follow its signal."""
