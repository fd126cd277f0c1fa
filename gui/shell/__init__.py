"""The frame round the pages: menus, toolbar, round bar, welcome page and dialogs."""
