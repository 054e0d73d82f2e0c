"""How far apart two raters' boundaries may be and still agree. Light enough for start-up."""

DEFAULT_TOLERANCE_S = 0.1
LARGEST_TOLERANCE_S = 10
