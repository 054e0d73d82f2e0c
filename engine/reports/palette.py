"""The report's colours. Those that carry data are Okabe and Ito's, safe for colour blindness."""

MODEL = "#0072b2"
CONFOUNDS = "#d55e00"
CHANCE = "#7a828c"
CATEGORIES = (MODEL, CONFOUNDS, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1c2430", CHANCE)
MARKERS = "o^sDv<>P"
"""Categories differ in shape as well as colour, for print in grey."""

INK = "#1c2430"
MUTED = "#59636f"
RULE = "#d9dde3"
PANEL = "#f4f6f8"
NOTICE = "#fdf5dd"
