"""The Raters page: how far raters agree, and settling their work into the final tier."""
