"""Text, workbooks and SPSS files as grids of text."""
