"""The report's colours. The two that carry data are Okabe and Ito's, safe for colour blindness."""

MODEL = "#0072b2"
CONFOUNDS = "#d55e00"
CHANCE = "#7a828c"

INK = "#1c2430"
MUTED = "#59636f"
RULE = "#d9dde3"
PANEL = "#f4f6f8"
NOTICE = "#fdf5dd"
