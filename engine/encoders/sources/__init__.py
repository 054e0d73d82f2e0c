"""Where weights come from: the hub, a folder, an archive or an installed package."""
