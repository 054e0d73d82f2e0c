"""One file a head, and what several share. `members` lists them."""
