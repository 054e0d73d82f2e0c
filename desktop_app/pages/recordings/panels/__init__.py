"""The tabs beside the timeline."""
