"""Charts as plain shapes, and those as SVG, PDF or PNG."""
