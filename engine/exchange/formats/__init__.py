"""One module a format. `engine.exchange.files` lists them."""
