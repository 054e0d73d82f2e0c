"""Checks for what a table cannot show: the room, copies, and one voice under two ids."""
