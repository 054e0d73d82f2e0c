"""Charts as plain shapes, and those as SVG, PNG or part of a PDF."""
