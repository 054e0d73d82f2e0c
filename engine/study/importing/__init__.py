"""Working out, before anything is copied, what a folder and a spreadsheet hold."""
