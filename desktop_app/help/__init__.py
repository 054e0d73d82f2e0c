"""The Help menu and its dialogs."""
