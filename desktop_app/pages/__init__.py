"""The pages of the sidebar, a package each."""
